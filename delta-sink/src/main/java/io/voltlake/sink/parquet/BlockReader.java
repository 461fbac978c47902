package io.voltlake.sink.parquet;

import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnBuilder;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.IdentityRange;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Reads a data file, ours or another engine's, as blocks. */
final class BlockReader {
  private static final int BLOCK_ROWS = 8192;
  private static final int BLOCK_BYTES = 1 << 20;
  private static final int STRETCH = 16;
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  private final ParquetFileReader file;
  private final Schema schema;
  private final MessageType projection;
  private final BlockBuilder builder;

  BlockReader(ParquetFileReader file, Schema schema) {
    this.file = file;
    this.schema = schema;
    MessageType stored = file.getFileMetaData().getSchema();
    List<Type> fields =
        stored.getFields().stream().filter(field -> positionOf(field.getName()) >= 0).toList();
    this.projection = new MessageType(stored.getName(), fields);
    this.builder = new BlockBuilder(schema);
    file.setRequestedSchema(projection);
  }

  private int positionOf(String field) {
    return schema.positionOf(field.toLowerCase(Locale.ROOT));
  }

  void read(Predicate<IdentityRange> wanted, DataFiles.BlockConsumer consumer) throws IOException {
    for (BlockMetaData rowGroup : file.getRowGroups()) {
      if (rowGroup.getRowCount() > 0
          && wanted.test(
              IdentityRange.of(
                  column -> bound(rowGroup, column, false),
                  column -> bound(rowGroup, column, true)))) {
        try (PageReadStore pages = file.readNextRowGroup()) {
          readRowGroup(pages, consumer);
        }
      } else if (rowGroup.getRowCount() > 0) {
        file.skipNextRowGroup();
      }
    }
    if (builder.rows() > 0) {
      consumer.accept(builder.build());
    }
  }

  private static OptionalLong bound(BlockMetaData rowGroup, Column column, boolean upper) {
    for (ColumnChunkMetaData chunk : rowGroup.getColumns()) {
      Statistics<?> statistics = chunk.getStatistics();
      if (chunk.getPath().toDotString().equals(column.name())
          && statistics != null
          && statistics.hasNonNullValue()
          && (upper ? statistics.genericGetMax() : statistics.genericGetMin())
              instanceof Long value) {
        return OptionalLong.of(toMicros(chunk.getPrimitiveType(), value));
      }
    }
    return OptionalLong.empty();
  }

  private void readRowGroup(PageReadStore pages, DataFiles.BlockConsumer consumer)
      throws IOException {
    ColumnReadStoreImpl store =
        new ColumnReadStoreImpl(
            pages,
            new DummyRecordConverter(projection).getRootConverter(),
            projection,
            file.getFileMetaData().getCreatedBy());
    @Nullable ColumnReader[] readers = new ColumnReader[schema.size()];
    for (ColumnDescriptor descriptor : projection.getColumns()) {
      readers[positionOf(descriptor.getPath()[0])] = store.getColumnReader(descriptor);
    }
    for (long left = pages.getRowCount(); left > 0; left -= STRETCH) {
      int rows = (int) Math.min(left, STRETCH);
      for (int position = 0; position < readers.length; position++) {
        copy(readers[position], schema.column(position).type(), builder.column(position), rows);
      }
      builder.endRows(rows);
      if (builder.rows() >= BLOCK_ROWS || builder.sizeInBytes() >= BLOCK_BYTES) {
        consumer.accept(builder.build());
      }
    }
  }

  private static void copy(
      @Nullable ColumnReader in, ColumnType type, ColumnBuilder out, int rows) {
    for (int row = 0; row < rows; row++) {
      if (in == null
          || in.getCurrentDefinitionLevel() < in.getDescriptor().getMaxDefinitionLevel()) {
        out.addNull();
      } else {
        copyValue(in, type, out);
      }
      if (in != null) {
        in.consume();
      }
    }
  }

  private static void copyValue(ColumnReader in, ColumnType type, ColumnBuilder out) {
    PrimitiveType stored = in.getDescriptor().getPrimitiveType();
    switch (stored.getPrimitiveTypeName()) {
      case INT32 -> out.addLong(in.getInteger());
      case INT64 -> out.addLong(toMicros(stored, in.getLong()));
      case INT96 -> out.addLong(legacyTimestamp(in.getBinary()));
      case DOUBLE -> out.addDouble(in.getDouble());
      case BINARY, FIXED_LEN_BYTE_ARRAY -> {
        byte[] bytes = in.getBinary().getBytesUnsafe();
        if (type != ColumnType.DECIMAL) {
          out.addBytes(bytes, 0, bytes.length);
        } else if (bytes.length == ColumnType.DECIMAL.width()) {
          ByteBuffer halves = ByteBuffer.wrap(bytes);
          out.addUnscaledDecimal(halves.getLong(), halves.getLong());
        } else {
          out.addDecimal(new BigDecimal(new BigInteger(bytes), ColumnType.DECIMAL_SCALE));
        }
      }
      default -> throw new IllegalArgumentException(stored + " is not a " + type + " column");
    }
  }

  /** Leaves alone all but timestamps in another unit. */
  private static long toMicros(PrimitiveType stored, long value) {
    if (stored.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation time
        && time.getUnit() != LogicalTypeAnnotation.TimeUnit.MICROS) {
      return time.getUnit() == LogicalTypeAnnotation.TimeUnit.MILLIS
          ? value * 1000
          : Math.floorDiv(value, 1000);
    }
    return value;
  }

  /** Spark's default: nanoseconds of the day, then the Julian day. */
  private static long legacyTimestamp(Binary value) {
    ByteBuffer bytes = value.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    long nanos = bytes.getLong();
    return (bytes.getInt() - JULIAN_DAY_OF_1970) * MICROS_PER_DAY + nanos / 1000;
  }
}
