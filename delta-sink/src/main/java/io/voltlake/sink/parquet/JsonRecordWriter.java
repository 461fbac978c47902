package io.voltlake.sink.parquet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.storage.ObjectStore;
import java.io.Closeable;
import java.io.IOException;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.Type;

/** Writes JSON objects as nested Parquet records. Fields that the schema lacks are left out. */
public final class JsonRecordWriter implements Closeable {
  private static final ParquetProperties PROPERTIES =
      ParquetProperties.builder().withDictionaryEncoding(false).withPageSize(128 << 10).build();

  private final MessageType schema;
  private final MessageColumnIO columns;
  private final RowGroupWriter file;
  private RecordConsumer out;
  private ColumnWriteStore rowGroup;
  private long rows;

  /** {@code schema} is in Parquet's text form. */
  public JsonRecordWriter(ObjectStore store, String key, String schema) throws IOException {
    this.schema = MessageTypeParser.parseMessageType(schema);
    this.columns = new ColumnIOFactory().getColumnIO(this.schema);
    this.file = new RowGroupWriter(store, key, this.schema, PROPERTIES, Compression.SNAPPY);
    startRowGroup();
  }

  private void startRowGroup() {
    rowGroup = PROPERTIES.newColumnWriteStore(schema, file.pages());
    out = columns.getRecordWriter(rowGroup);
    rows = 0;
  }

  public void write(JsonNode record) throws IOException {
    out.startMessage();
    writeFields(schema, record);
    out.endMessage();
    if (++rows % 256 == 0 && rowGroup.getBufferedSize() >= RowGroupWriter.ROW_GROUP_BYTES) {
      endRowGroup();
      startRowGroup();
    }
  }

  private void endRowGroup() throws IOException {
    out.flush();
    rowGroup.close();
    file.endRowGroup(rows);
  }

  private void writeFields(GroupType type, JsonNode object) {
    for (int index = 0; index < type.getFieldCount(); index++) {
      Type field = type.getType(index);
      if (object.hasNonNull(field.getName())) {
        out.startField(field.getName(), index);
        writeValue(field, object.get(field.getName()));
        out.endField(field.getName(), index);
      }
    }
  }

  private void writeValue(Type type, JsonNode value) {
    if (type.isPrimitive()) {
      switch (type.asPrimitiveType().getPrimitiveTypeName()) {
        case BOOLEAN -> out.addBoolean(value.asBoolean());
        case INT32 -> out.addInteger(value.asInt());
        case INT64 -> out.addLong(value.asLong());
        default -> out.addBinary(Binary.fromString(value.asText()));
      }
      return;
    }
    out.startGroup();
    if (type.getLogicalTypeAnnotation() == null) {
      writeFields(type.asGroupType(), value);
    } else if (!value.isEmpty()) {
      Type repeated = type.asGroupType().getType(0);
      out.startField(repeated.getName(), 0);
      entries(type, value).forEach(entry -> writeValue(repeated, entry));
      out.endField(repeated.getName(), 0);
    }
    out.endGroup();
  }

  /** A list's elements or a map's entries, as the groups that Parquet repeats. */
  private static Stream<ObjectNode> entries(Type type, JsonNode value) {
    JsonNodeFactory json = JsonNodeFactory.instance;
    return type.getLogicalTypeAnnotation().equals(LogicalTypeAnnotation.listType())
        ? value.valueStream().map(element -> json.objectNode().set("element", element))
        : value
            .propertyStream()
            .map(
                entry ->
                    json.objectNode().put("key", entry.getKey()).set("value", entry.getValue()));
  }

  /** Makes the file durable, and returns its size. */
  public long finish() throws IOException {
    endRowGroup();
    file.finish();
    return file.size();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
