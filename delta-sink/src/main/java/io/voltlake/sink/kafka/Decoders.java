package io.voltlake.sink.kafka;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.text.MessageDecoder;
import io.voltlake.sink.text.SchemaHistory;
import io.voltlake.sink.text.TextSettings;

/** Makes streams' decoders from the DDL, which it reads again when it lacks a stream. */
final class Decoders {
  private final Settings settings;
  private SchemaHistory schemas;

  Decoders(Settings settings) {
    this.settings = settings;
    this.schemas = load(settings);
  }

  static SchemaHistory load(Settings settings) {
    if (settings.find(TextSettings.SCHEMA_DDL).isEmpty()
        && settings.find(TextSettings.SCHEMA_CHANGES).isEmpty()) {
      throw new SettingsException(
          "schema.ddl is not set. Kafka's messages carry no schema, so set it to the file of VoltDB DDL that creates the streams.");
    }
    return SchemaHistory.load(settings);
  }

  /** Throws a {@link SettingsException} that says why, if a stream cannot be decoded. */
  void check(String stream) {
    if (!schemas.declares(stream)) {
      schemas = SchemaHistory.load(settings);
    }
    open(stream);
  }

  MessageDecoder open(String stream) {
    return new MessageDecoder(stream, schemas, settings);
  }
}
