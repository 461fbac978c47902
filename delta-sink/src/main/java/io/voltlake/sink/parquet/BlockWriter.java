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
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Writes blocks into one data file, column by column. */
final class BlockWriter implements DataFiles.Writer {
  /** Rows of a column written at a stretch. Pages and row groups end only between stretches. */
  private static final int STRETCH = 1024;

  private final Schema schema;
  private final String key;
  private final @Nullable String partitionValue;
  private final long createdMillis;
  private final List<ColumnDescriptor> descriptors;
  private final RowGroupWriter file;
  private final BitSet notFinite = new BitSet();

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
    this.partitionValue = partitionValue;
    this.createdMillis = createdMillis;
    MessageType message =
        new MessageType(
            "voltlake", schema.columns().stream().map(BlockWriter::parquetType).toList());
    this.descriptors = message.getColumns();
    this.file = new RowGroupWriter(store, key, message, properties(schema), compression);
  }

  private static Type parquetType(Column column) {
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
          case VARCHAR ->
              Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.stringType());
          case VARBINARY -> Types.optional(PrimitiveTypeName.BINARY);
        };
    return type.named(column.name());
  }

  private static ParquetProperties properties(Schema schema) {
    ParquetProperties.Builder properties =
        ParquetProperties.builder()
            .withDictionaryEncoding(false)
            .withSizeStatisticsEnabled(false)
            .withPageSize(256 << 10)
            .withDictionaryPageSize(256 << 10);
    for (Column column : schema.columns()) {
      if (tendsToRepeat(column)) {
        properties.withDictionaryEncoding(column.name(), true);
      }
    }
    return properties.build();
  }

  /** A dictionary costs a hash lookup for each value, so it is tried only where it may pay. */
  private static boolean tendsToRepeat(Column column) {
    return switch (column.type()) {
      case TINYINT, SMALLINT, VARCHAR -> true;
      default ->
          column.equals(Schema.METADATA.get(Schema.PARTITION_ID))
              || column.equals(Schema.METADATA.get(Schema.SITE_ID));
    };
  }

  @Override
  public void write(Block block) throws IOException {
    for (int from = 0, to; from < block.rows(); from = to) {
      to = Math.min(block.rows(), from + STRETCH);
      ColumnWriteStore columns = file.columns();
      for (int position = 0; position < schema.size(); position++) {
        int source = block.schema().positionOf(schema.column(position).name());
        writeColumn(
            position,
            columns.getColumnWriter(descriptors.get(position)),
            source < 0 ? null : block.column(source),
            from,
            to);
      }
      for (int row = from; row < to; row++) {
        columns.endRecord();
      }
      file.rowsWritten(to - from);
    }
  }

  private void writeColumn(
      int position, ColumnWriter out, @Nullable ColumnVector values, int from, int to) {
    ColumnType type = schema.column(position).type();
    if (values != null && !SchemaFit.holds(type, values.type())) {
      throw new IllegalArgumentException(values.type() + " values for " + schema.column(position));
    }
    for (int row = from; row < to; row++) {
      if (values == null || values.isNull(row)) {
        out.writeNull(0, 0);
        continue;
      }
      switch (type) {
        case TINYINT, SMALLINT, INTEGER -> out.write((int) values.getLong(row), 0, 1);
        case BIGINT, TIMESTAMP -> out.write(values.getLong(row), 0, 1);
        case FLOAT -> {
          out.write(values.getDouble(row), 0, 1);
          if (!Double.isFinite(values.getDouble(row))) {
            notFinite.set(position);
          }
        }
        // "Reused" makes Parquet copy what it keeps, so that it does not pin the whole block.
        case DECIMAL, VARCHAR, VARBINARY ->
            out.write(
                Binary.fromReusedByteArray(values.array(), values.offset(row), values.length(row)),
                0,
                1);
      }
    }
  }

  @Override
  public NewFile finish() throws IOException {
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
