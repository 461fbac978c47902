package io.voltlake.sink.parquet;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.commit.SchemaFit;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Writes blocks into one data file, column by column. */
final class BlockWriter implements DataFiles.Writer {
  /** Rows of a column written at once. Pages and row groups end only between such batches. */
  private static final int BATCH_ROWS = 1024;

  /** Parquet-MR keeps each page's index entry in the heap until the file ends. */
  private static final int MAX_INDEXED_COLUMNS = 100;

  private static final int HEAP_PER_COLUMN_CHUNK = 1500;
  private static final int DICTIONARY_BYTES = 256 << 10;
  private static final int ALL_DICTIONARIES_BYTES = 2 << 20;

  private final ParquetProperties properties;
  private final Schema schema;
  private final String key;
  private final @Nullable String partitionValue;
  private final long createdMillis;
  private final List<ColumnDescriptor> descriptors;
  private final RowGroupWriter file;
  private final BitSet notFinite = new BitSet();
  private final List<PageEncoder> encoders = new ArrayList<>();
  private final String uri;
  private long rowsInGroup;
  private long footerBytes;

  BlockWriter(
      ObjectStore store,
      String key,
      Schema schema,
      Compression compression,
      @Nullable String partitionValue,
      long createdMillis)
      throws IOException {
    this.schema = schema;
    this.key = key;
    this.uri = store.uri(key);
    this.partitionValue = partitionValue;
    this.createdMillis = createdMillis;
    MessageType message =
        new MessageType(
            "voltlake", schema.columns().stream().map(BlockWriter::parquetType).toList());
    this.descriptors = message.getColumns();
    long texts =
        schema.columns().stream().filter(each -> each.type() == ColumnType.VARCHAR).count();
    this.properties =
        ParquetProperties.builder()
            .withDictionaryPageSize(
                (int) Math.min(DICTIONARY_BYTES, ALL_DICTIONARIES_BYTES / Math.max(1, texts)))
            .build();
    this.file = new RowGroupWriter(store, key, message, properties, compression);
    startRowGroup();
  }

  static Type parquetType(Column column) {
    Types.PrimitiveBuilder<PrimitiveType> type =
        switch (column.type()) {
          case TINYINT ->
              Types.optional(PrimitiveTypeName.INT32).as(LogicalTypeAnnotation.intType(8, true));
          case SMALLINT ->
              Types.optional(PrimitiveTypeName.INT32).as(LogicalTypeAnnotation.intType(16, true));
          case INTEGER -> Types.optional(PrimitiveTypeName.INT32);
          case BIGINT -> Types.optional(PrimitiveTypeName.INT64);
          case FLOAT -> Types.optional(PrimitiveTypeName.DOUBLE);
          case DECIMAL ->
              Types.optional(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY)
                  .length(ColumnType.DECIMAL.width())
                  .as(
                      LogicalTypeAnnotation.decimalType(
                          ColumnType.DECIMAL_SCALE, ColumnType.DECIMAL_PRECISION));
          case TIMESTAMP ->
              Types.optional(PrimitiveTypeName.INT64)
                  .as(
                      LogicalTypeAnnotation.timestampType(
                          true, LogicalTypeAnnotation.TimeUnit.MICROS));
          case DATE -> Types.optional(PrimitiveTypeName.INT32).as(LogicalTypeAnnotation.dateType());
          case BOOLEAN -> Types.optional(PrimitiveTypeName.BOOLEAN);
          case VARCHAR ->
              Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.stringType());
          case VARBINARY -> Types.optional(PrimitiveTypeName.BINARY);
        };
    return type.named(column.name());
  }

  private void startRowGroup() {
    encoders.clear();
    for (ColumnDescriptor descriptor : descriptors) {
      encoders.add(
          new PageEncoder(
              schema.column(encoders.size()).type(),
              descriptor,
              properties,
              file.pages().getPageWriter(descriptor),
              schema.size() <= MAX_INDEXED_COLUMNS));
    }
    rowsInGroup = 0;
  }

  @Override
  public void write(Block block) throws IOException {
    @Nullable ColumnVector[] sources = new ColumnVector[schema.size()];
    Arrays.setAll(sources, position -> sourceOf(position, block));
    for (int from = 0, to; from < block.rows(); from = to) {
      to = Math.min(block.rows(), from + BATCH_ROWS);
      long buffered = 0;
      for (int position = 0; position < sources.length; position++) {
        encoders.get(position).add(sources[position], from, to);
        buffered += encoders.get(position).bufferedBytes();
      }
      rowsInGroup += to - from;
      if (buffered >= RowGroupWriter.ROW_GROUP_BYTES) {
        makeRoom();
      }
    }
  }

  /**
   * Compresses what is buffered, and ends the row group only if it is still large. The footer stays
   * in the heap and has an entry for each column of each row group, so row groups must be few. With
   * 1,000 small columns, the buffers fill every 2,000 rows but compress twentyfold.
   */
  private void makeRoom() throws IOException {
    long compressed = 0;
    for (PageEncoder encoder : encoders) {
      encoder.flush();
      compressed += encoder.bufferedBytes();
    }
    if (compressed >= RowGroupWriter.ROW_GROUP_BYTES * 3 / 4) {
      endRowGroup();
      startRowGroup();
    }
  }

  /** The block's values for one of the file's columns, if it has any. */
  private @Nullable ColumnVector sourceOf(int position, Block block) {
    Column column = schema.column(position);
    int source = block.schema().positionOf(column.name());
    if (source < 0) {
      return null;
    }
    ColumnVector values = block.column(source);
    if (!SchemaFit.holds(column.type(), values.type())) {
      throw new IllegalArgumentException(values.type() + " values for " + column);
    }
    if (column.type() == ColumnType.FLOAT && !isFinite(values)) {
      notFinite.set(position);
    }
    return values;
  }

  private static boolean isFinite(ColumnVector values) {
    for (int row = 0; row < values.rows(); row++) {
      if (!Double.isFinite(values.getDouble(row))) {
        return false;
      }
    }
    return true;
  }

  private void endRowGroup() throws IOException {
    for (PageEncoder encoder : encoders) {
      encoder.finish();
    }
    file.endRowGroup(rowsInGroup);
    footerBytes += (long) schema.size() * HEAP_PER_COLUMN_CHUNK;
    if (!HeapLimit.allows(footerBytes)) {
      throw HeapLimit.refusal(
          uri, "the file would have very many row groups and columns", 2 * footerBytes);
    }
  }

  @Override
  public NewFile finish() throws IOException {
    endRowGroup();
    List<BlockMetaData> rowGroups = file.finish();
    long rows = rowGroups.stream().mapToLong(BlockMetaData::getRowCount).sum();
    return new NewFile(
        FileNames.logPath(key),
        partitionValue,
        file.size(),
        createdMillis,
        rows,
        FileStatistics.json(schema, rows, rowGroups, notFinite));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
