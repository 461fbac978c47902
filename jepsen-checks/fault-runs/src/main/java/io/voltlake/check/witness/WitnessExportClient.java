package io.voltlake.check.witness;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.voltdb.export.AdvertisedDataSource;
import org.voltdb.exportclient.ExportClientBase;
import org.voltdb.exportclient.ExportDecoderBase;

/** An export client that journals what passes between VoltDB and the real one. */
public final class WitnessExportClient extends ExportClientBase {
  private ExportClientBase target = new ExportClientBase();
  private @Nullable Journal journal;

  @Override
  public void configure(Properties properties) throws Exception {
    Properties rest = new Properties();
    rest.putAll(properties);
    journal = new Journal(Path.of((String) rest.remove(Witness.DIRECTORY)));
    target =
        Class.forName((String) rest.remove(Witness.TARGET_CLASS))
            .asSubclass(ExportClientBase.class)
            .getConstructor()
            .newInstance();
    target.setTargetName(getTargetName());
    target.configure(rest);
  }

  @Override
  public void setTargetName(String name) {
    super.setTargetName(name);
    target.setTargetName(name);
  }

  @Override
  public DecodingPolicy getDecodingPolicy() {
    return target.getDecodingPolicy();
  }

  @Override
  public ExportDecoderBase constructExportDecoder(AdvertisedDataSource source) {
    return new WitnessDecoder(
        source, target.constructExportDecoder(source), requireNonNull(journal));
  }

  @Override
  public void shutdown() {
    target.shutdown();
  }
}
