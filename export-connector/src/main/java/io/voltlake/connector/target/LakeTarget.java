package io.voltlake.connector.target;

import java.io.IOException;
import java.util.Properties;
import org.voltcore.logging.VoltLogger;
import org.voltdb.export.AdvertisedDataSource;
import org.voltdb.exportclient.ExportDecoderBase;

/** Makes the decoders of one export target, which share what is known about the daemons. */
public final class LakeTarget {
  /** VoltDB adds this property when it calls {@code configure} only to validate a deployment. */
  private static final String VALIDATING = "__voltdb_config_check_only__";

  private final GuavaLinker linker = new GuavaLinker();
  private final Daemons daemons;
  private final ExportLog log;

  /**
   * Opens no connection.
   *
   * @throws IllegalArgumentException naming each wrong property
   */
  public LakeTarget(Properties properties) {
    ConnectorSettings settings = new ConnectorSettings(properties);
    // Outside validation a failure here would stop the node, so a lost file only delays export.
    if (Boolean.parseBoolean(properties.getProperty(VALIDATING))) {
      try {
        settings.readCredentials();
      } catch (IOException e) {
        throw new IllegalArgumentException("Voltlake connector: " + e.getMessage(), e);
      }
    }
    VoltLogger logger = new VoltLogger("EXPORT");
    this.daemons = new Daemons(settings);
    this.log = new ExportLog(logger::warn, logger::info);
  }

  public ExportDecoderBase decoder(AdvertisedDataSource source) {
    return linker.newDecoder(source, new BlockSender(source.tableName, daemons, log), log);
  }
}
