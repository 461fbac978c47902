package io.voltlake.sink.text;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.ddl.VoltTypes;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A {@code -schema.json} of the file exporter.
 *
 * @param skipsInternals whether it lacks VoltDB's six columns, which {@code schema} always has
 */
public record SchemaFile(Schema schema, boolean skipsInternals) {
  private static final ObjectMapper JSON = new ObjectMapper();

  public static SchemaFile parse(byte[] json) throws BadRecord {
    try {
      List<Column> columns = new ArrayList<>();
      for (JsonNode column : JSON.readTree(json).path("columns")) {
        String type = column.path("type").asText();
        columns.add(
            new Column(
                column.path("name").asText(),
                VoltTypes.named(type)
                    .orElseThrow(() -> new BadRecord("unknown type " + BadRecord.show(type)))));
      }
      if (columns.isEmpty()) {
        throw new BadRecord("it lists no columns");
      }
      List<String> internals = Schema.METADATA.stream().map(Column::name).toList();
      boolean complete =
          columns.stream().limit(internals.size()).map(Column::name).toList().equals(internals);
      return new SchemaFile(
          Schema.ofStream(columns.subList(complete ? internals.size() : 0, columns.size())),
          !complete);
    } catch (JacksonException e) {
      throw new BadRecord("it is not JSON: " + e.getOriginalMessage());
    } catch (IOException | IllegalArgumentException e) {
      throw new BadRecord(String.valueOf(e.getMessage()));
    }
  }

  /** This schema as a history of one version, which holds at every export time. */
  public StreamVersions versions() {
    return new StreamVersions(
        List.of(new StreamVersions.Version(Long.MIN_VALUE, schema)),
        Duration.ZERO,
        "its -schema.json");
  }
}
