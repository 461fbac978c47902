package io.voltlake.sink.kafka;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.text.CatalogSchemas;
import io.voltlake.sink.text.MessageDecoder;
import io.voltlake.sink.text.SchemaHistory;
import io.voltlake.sink.text.TextSettings;
import io.voltlake.sink.volt.VoltSettings;
import java.util.Optional;

/**
 * Makes streams' decoders from the DDL, which it reads again when it lacks a stream, or else from
 * VoltDB's catalog.
 */
final class Decoders implements AutoCloseable {
  private final Settings settings;
  private final Optional<CatalogSchemas> catalog;
  private SchemaHistory schemas;

  Decoders(Settings settings) {
    this.settings = settings;
    SchemaHistory declared = load(settings);
    this.catalog = CatalogSchemas.open(settings);
    this.schemas = declared.orElse(catalog);
  }

  static SchemaHistory load(Settings settings) {
    if (settings.find(TextSettings.SCHEMA_DDL).isEmpty()
        && settings.find(TextSettings.SCHEMA_CHANGES).isEmpty()
        && !VoltSettings.isConnected(settings)) {
      throw new SettingsException(
          "schema.ddl is not set. Kafka's messages carry no schema, so set it to the file of VoltDB DDL that creates the streams, or set volt.servers.");
    }
    return SchemaHistory.load(settings);
  }

  /** Throws a {@link SettingsException} that says why, if a stream cannot be decoded. */
  void check(String stream) {
    if (!schemas.declares(stream)) {
      schemas = SchemaHistory.load(settings).orElse(catalog);
    }
    open(stream);
  }

  MessageDecoder open(String stream) {
    return new MessageDecoder(stream, schemas, settings);
  }

  @Override
  public void close() {
    catalog.ifPresent(CatalogSchemas::close);
  }
}
