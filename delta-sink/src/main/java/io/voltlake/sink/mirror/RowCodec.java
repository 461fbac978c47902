package io.voltlake.sink.mirror;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnBuilder;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.connector.row.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the rows of blocks into {@link KeyedRow}s, and back. For one thread at a time. */
final class RowCodec {
  private static final int DELETE = 2;
  private static final int BEFORE_UPDATE = 3;
  private static final int MIGRATE = 5;

  /** Receives the rows of a block. */
  interface RowConsumer {
    void accept(byte[] row) throws IOException;
  }

  private final Layout layout;
  private final ColumnType[] types;
  private ByteBuffer out = ByteBuffer.allocate(1024);

  RowCodec(Layout layout) {
    this.layout = layout;
    this.types = layout.columns().stream().map(Column::type).toArray(ColumnType[]::new);
  }

  /** Matches columns by name. Those that the block lacks are null, and integers may widen. */
  void encode(Block block, KeyedRow.Origin origin, IntPredicate wanted, RowConsumer consumer)
      throws IOException {
    @Nullable ColumnVector[] key = vectors(block, layout.key().stream());
    @Nullable ColumnVector[] values = vectors(block, layout.columns().stream().map(Column::name));
    @Nullable ColumnVector[] ours = vectors(block, Schema.METADATA.stream().map(Column::name));
    for (int row = 0; row < block.rows(); row++) {
      if (wanted.test(row)) {
        out.clear();
        for (ColumnVector column : key) {
          putKey(column, row);
        }
        int keyLength = out.position();
        long operation = number(ours[Schema.OPERATION], row, 0);
        boolean deleted = operation == DELETE || operation == BEFORE_UPDATE || operation == MIGRATE;
        reserve(KeyedRow.HEADER_BYTES);
        KeyedRow.putHeader(
            out,
            origin,
            number(ours[Schema.PARTITION_ID], row, KeyedRow.NO_PARTITION),
            number(ours[Schema.SEQUENCE_NUMBER], row, 0),
            number(ours[Schema.EXPORT_TIMESTAMP], row, 0),
            deleted);
        for (int position = 0; position < values.length && !deleted; position++) {
          putValue(types[position], values[position], row);
        }
        reserve(Integer.BYTES);
        consumer.accept(written(out.putInt(keyLength)));
      }
    }
  }

  @SuppressWarnings("ByteBufferBackingArray") // The buffer wraps a whole array.
  private static byte[] written(ByteBuffer buffer) {
    return Arrays.copyOf(buffer.array(), buffer.position());
  }

  private static @Nullable ColumnVector[] vectors(Block block, Stream<String> names) {
    return names
        .map(name -> block.schema().positionOf(name))
        .map(position -> position < 0 ? null : block.column(position))
        .toArray(ColumnVector[]::new);
  }

  private static long number(@Nullable ColumnVector column, int row, long ifNull) {
    return column == null || column.isNull(row) ? ifNull : column.getLong(row);
  }

  /** The bytes sort as the values do, with null first. */
  private void putKey(@Nullable ColumnVector column, int row) {
    if (column == null || column.isNull(row)) {
      reserve(1);
      out.put((byte) 0);
      return;
    }
    reserve(1 + Long.BYTES + 2 * column.length(row));
    out.put((byte) 1);
    byte[] array = column.array();
    int at = column.offset(row);
    switch (column.type()) {
      case VARCHAR, VARBINARY -> {
        // Two zeros end the value, so a zero within it is followed by something larger.
        for (int end = at + column.length(row); at < end; at++) {
          out.put(array[at]);
          if (array[at] == 0) {
            out.put((byte) 1);
          }
        }
        out.putShort((short) 0);
      }
      case DECIMAL -> out.put((byte) (array[at] ^ 0x80)).put(array, at + 1, column.length(row) - 1);
      case FLOAT -> {
        // Adding zero makes -0.0 into 0.0, which VoltDB takes for the same key.
        long bits = Double.doubleToLongBits(column.getDouble(row) + 0.0);
        out.putLong(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE);
      }
      default -> out.putLong(column.getLong(row) ^ Long.MIN_VALUE);
    }
  }

  private void putValue(ColumnType type, @Nullable ColumnVector column, int row) {
    if (column == null || column.isNull(row)) {
      reserve(1);
      out.put((byte) 0);
      return;
    }
    reserve(1 + Long.BYTES + column.length(row));
    out.put((byte) 1);
    if (type.width() == 0) {
      out.putInt(column.length(row));
    }
    out.put(column.array(), column.offset(row), column.length(row));
    for (int width = column.length(row); width < type.width(); width++) {
      out.put((byte) (column.getLong(row) < 0 ? -1 : 0));
    }
  }

  private void reserve(int bytes) {
    if (out.remaining() < bytes) {
      out = ByteBuffer.allocate(2 * (out.position() + bytes)).put(out.flip());
    }
  }

  /** Its columns are in the layout's order, which after an ALTER is not that of the Delta table. */
  BlockBuilder newBlock() {
    return new BlockBuilder(layout.schema());
  }

  /** Adds a row to a block from {@link #newBlock}. */
  void decode(KeyedRow row, BlockBuilder block) {
    ByteBuffer in = row.values();
    for (int position = 0; position < types.length; position++) {
      ColumnBuilder column = block.column(position);
      if (in.get() == 0) {
        column.addNull();
      } else if (types[position].width() > 0) {
        column.addEncoded(in, 1);
      } else {
        int length = in.getInt();
        column.addBytes(row.bytes(), in.position(), length);
        in.position(in.position() + length);
      }
    }
    if (row.partition() == KeyedRow.NO_PARTITION) {
      block.column(types.length).addNull();
      block.column(types.length + 1).addNull();
    } else {
      block.column(types.length).addLong(row.partition());
      block.column(types.length + 1).addLong(row.exportMicros());
    }
    block.endRow();
  }
}
