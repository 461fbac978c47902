package io.voltlake.connector;

import static java.util.Objects.requireNonNull;

import io.voltlake.connector.target.LakeTarget;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.voltdb.export.AdvertisedDataSource;
import org.voltdb.exportclient.ExportClientBase;
import org.voltdb.exportclient.ExportDecoderBase;

/** The class to name as {@code exportconnectorclass}. docs/direct-route.md lists its properties. */
public final class LakeExportClient extends ExportClientBase {
  private @Nullable LakeTarget target;

  @Override
  public void configure(Properties properties) {
    target = new LakeTarget(properties);
  }

  @Override
  public ExportDecoderBase constructExportDecoder(AdvertisedDataSource source) {
    return requireNonNull(target, "configure comes first").decoder(source);
  }
}
