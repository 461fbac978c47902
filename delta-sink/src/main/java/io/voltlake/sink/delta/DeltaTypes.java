package io.voltlake.sink.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.Constraints;
import io.voltlake.sink.commit.Partitioning;
import io.voltlake.sink.commit.TableDefinition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Converts between our columns and the JSON of a Delta schema. */
final class DeltaTypes {
  private DeltaTypes() {}

  private static String nameOf(ColumnType type) {
    return switch (type) {
      case TINYINT -> "byte";
      case SMALLINT -> "short";
      case INTEGER -> "integer";
      case BIGINT -> "long";
      case FLOAT -> "double";
      case DECIMAL -> "decimal(38,12)";
      case TIMESTAMP -> "timestamp";
      case DATE -> "date";
      case BOOLEAN -> "boolean";
      case VARCHAR -> "string";
      case VARBINARY -> "binary";
    };
  }

  /** Reads a table's metadata action. */
  static TableDefinition definition(JsonNode metadata) throws IOException {
    List<String> partitionColumns =
        metadata.path("partitionColumns").valueStream().map(JsonNode::asText).toList();
    List<Column> columns = new ArrayList<>();
    List<String> foreign = new ArrayList<>();
    for (JsonNode field : fields(metadata)) {
      String name = nameOf(field);
      if (!partitionColumns.contains(name)) {
        Arrays.stream(ColumnType.values())
            .filter(type -> nameOf(type).equals(field.path("type").asText()))
            .findAny()
            .ifPresentOrElse(type -> columns.add(new Column(name, type)), () -> foreign.add(name));
      }
    }
    Map<String, String> properties = new HashMap<>();
    metadata
        .path("configuration")
        .forEachEntry((key, value) -> properties.put(key, value.asText()));
    return new TableDefinition(new Schema(columns), partitionColumns, foreign, properties);
  }

  static Constraints constraints(JsonNode metadata) throws IOException {
    List<String> notNull = new ArrayList<>();
    List<String> invariants = new ArrayList<>();
    for (JsonNode field : fields(metadata)) {
      if (!field.path("nullable").asBoolean(true)) {
        notNull.add(nameOf(field));
      }
      if (field.findValue("delta.invariants") != null) { // Also on a field within a struct.
        invariants.add(nameOf(field));
      }
    }
    return new Constraints(notNull, invariants);
  }

  /** The schema of a definition. Fields that stay keep their place and their comments. */
  static String schemaJson(TableDefinition table, JsonNode currentMetadata) throws IOException {
    Map<String, ObjectNode> fields = new LinkedHashMap<>();
    fields(currentMetadata).forEach(field -> fields.put(nameOf(field), (ObjectNode) field));
    fields
        .keySet()
        .removeIf(
            name ->
                table.schema().positionOf(name) < 0
                    && !table.foreignColumns().contains(name)
                    && !table.partitionColumns().contains(name));
    for (Column column : table.schema().columns()) {
      fields
          .computeIfAbsent(column.name(), DeltaTypes::newField)
          .put("type", nameOf(column.type()));
    }
    String partitionType =
        table.partitioning().unit() == Partitioning.Unit.DATE ? "date" : "string";
    table
        .partitionColumns()
        .forEach(
            name -> fields.computeIfAbsent(name, DeltaTypes::newField).put("type", partitionType));
    ObjectNode struct = LogFiles.JSON.createObjectNode().put("type", "struct");
    struct.putArray("fields").addAll(fields.values());
    return struct.toString();
  }

  private static JsonNode fields(JsonNode metadata) throws IOException {
    return LogFiles.JSON.readTree(metadata.path("schemaString").asText()).path("fields");
  }

  private static String nameOf(JsonNode field) {
    return field.path("name").asText().toLowerCase(Locale.ROOT);
  }

  private static ObjectNode newField(String name) {
    ObjectNode field =
        LogFiles.JSON.createObjectNode().put("name", name).putNull("type").put("nullable", true);
    field.putObject("metadata");
    return field;
  }
}
