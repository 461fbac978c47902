package io.voltlake.sink.parquet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.Type;

/** Reads nested Parquet records as JSON objects, one at a time. */
public final class JsonRecordReader {
  /** Receives each record. */
  public interface Visitor {
    void visit(JsonNode record) throws IOException;
  }

  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  private JsonRecordReader() {}

  /**
   * Reads the fields that {@code schema}, in Parquet's text form, names under the wanted top-level
   * ones. Records that have none of those are skipped.
   */
  public static void read(
      ObjectStore store, String key, long size, String schema, Set<String> wanted, Visitor visitor)
      throws IOException {
    MessageType known = MessageTypeParser.parseMessageType(schema);
    try (ParquetFileReader file = StoredFiles.open(store, key, size)) {
      MessageType stored = file.getFileMetaData().getSchema();
      MessageType projection =
          new MessageType(
              stored.getName(),
              shared(stored, known).stream()
                  .filter(field -> wanted.contains(field.getName()))
                  .toList());
      file.setRequestedSchema(projection);
      MessageColumnIO columns = new ColumnIOFactory().getColumnIO(projection, stored);
      for (int index = 0; index < file.getRowGroups().size(); index++) {
        if (file.getRowGroups().get(index).getRowCount() == 0) {
          continue;
        }
        try (PageReadStore pages = StreamedRowGroup.open(store, key, file, index, projection)) {
          RecordReader<Group> records =
              columns.getRecordReader(pages, new GroupRecordConverter(projection));
          for (long row = 0; row < pages.getRowCount(); row++) {
            JsonNode record = toJson(records.read());
            if (!record.isEmpty()) {
              visitor.visit(record);
            }
          }
        }
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (RuntimeException e) {
      throw StoredFiles.damaged(store, key, e);
    }
  }

  private static List<Type> shared(GroupType stored, GroupType known) {
    List<Type> fields = new ArrayList<>();
    for (Type field : stored.getFields()) {
      if (known.containsField(field.getName())) {
        Type wanted = known.getType(field.getName());
        if (field.isPrimitive()
            || field.getLogicalTypeAnnotation() != null
            || wanted.isPrimitive()) {
          fields.add(field);
        } else {
          List<Type> children = shared(field.asGroupType(), wanted.asGroupType());
          if (!children.isEmpty()) {
            fields.add(field.asGroupType().withNewFields(children));
          }
        }
      }
    }
    return fields;
  }

  private static JsonNode toJson(Group group) {
    GroupType type = group.getType();
    if (LogicalTypeAnnotation.listType().equals(type.getLogicalTypeAnnotation())) {
      ArrayNode list = JSON.arrayNode();
      for (int i = 0; i < group.getFieldRepetitionCount(0); i++) {
        // An older layout repeats the elements themselves, with no group around each.
        list.add(
            type.getType(0).isPrimitive() ? value(group, 0, i) : field(group.getGroup(0, i), 0));
      }
      return list;
    }
    ObjectNode object = JSON.objectNode();
    if (type.getLogicalTypeAnnotation() != null) {
      entries(group).forEach(entry -> object.set(entry.getString(0, 0), field(entry, 1)));
      return object;
    }
    for (int index = 0; index < type.getFieldCount(); index++) {
      if (group.getFieldRepetitionCount(index) > 0) {
        object.set(type.getFieldName(index), field(group, index));
      }
    }
    return object;
  }

  private static Stream<Group> entries(Group collection) {
    return IntStream.range(0, collection.getFieldRepetitionCount(0))
        .mapToObj(i -> collection.getGroup(0, i));
  }

  private static JsonNode field(Group group, int index) {
    return group.getFieldRepetitionCount(index) == 0 ? JSON.nullNode() : value(group, index, 0);
  }

  private static JsonNode value(Group group, int index, int repetition) {
    Type type = group.getType().getType(index);
    if (!type.isPrimitive()) {
      return toJson(group.getGroup(index, repetition));
    } else if (type.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation) {
      return time(AnyPages.toMicros(type.asPrimitiveType(), group.getLong(index, repetition)));
    }
    return switch (type.asPrimitiveType().getPrimitiveTypeName()) {
      case BOOLEAN -> JSON.booleanNode(group.getBoolean(index, repetition));
      case INT32 -> JSON.numberNode(group.getInteger(index, repetition));
      case INT64 -> JSON.numberNode(group.getLong(index, repetition));
      case INT96 -> time(AnyPages.legacyTimestamp(group.getInt96(index, repetition)));
      default -> JSON.textNode(group.getString(index, repetition));
    };
  }

  private static JsonNode time(long micros) {
    return JSON.textNode(Instant.EPOCH.plus(micros, ChronoUnit.MICROS).toString());
  }
}
