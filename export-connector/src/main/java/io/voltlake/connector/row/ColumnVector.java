package io.voltlake.connector.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * One column of a block: a view of bytes that are the same in memory and on the wire.
 *
 * <p>First a bitmap, one bit a row from the lowest, set for null. Then, for a fixed width, one
 * little-endian value a row; otherwise one 32-bit end offset a row, and the values end to end.
 */
public final class ColumnVector {
  private final ColumnType type;
  private final int rows;
  private final byte[] array;
  private final ByteBuffer view;
  private final int nullsAt;
  private final int slotsAt;
  private final int bytesAt;

  ColumnVector(ColumnType type, int rows, byte[] array, int offset) {
    this.type = type;
    this.rows = rows;
    this.array = array;
    this.view = ByteBuffer.wrap(array).order(ByteOrder.LITTLE_ENDIAN);
    this.nullsAt = offset;
    this.slotsAt = offset + bitmapBytes(rows);
    this.bytesAt = slotsAt + rows * slotWidth(type);
  }

  /**
   * Views the vector at a heap buffer's position, without a copy, and moves the position past it.
   *
   * @throws IllegalArgumentException if the bytes are not such a vector
   */
  public static ColumnVector read(ColumnType type, int rows, ByteBuffer in) {
    if (rows < 0 || (long) rows * slotWidth(type) + (rows + 7L) / 8 > in.remaining()) {
      throw new IllegalArgumentException("a column is too short for " + rows + " rows");
    }
    ColumnVector vector =
        new ColumnVector(type, rows, in.array(), in.arrayOffset() + in.position());
    if (type.width() == 0) {
      vector.checkOffsets(in.remaining() - (vector.bytesAt - vector.nullsAt));
    }
    in.position(in.position() + vector.encodedLength());
    return vector;
  }

  private void checkOffsets(int available) {
    for (int row = 0; row < rows; row++) {
      if (end(row) < end(row - 1) || end(row) > available) {
        throw new IllegalArgumentException("a value lies outside its column, in row " + row);
      }
    }
  }

  static int bitmapBytes(int rows) {
    return (rows + 7) >>> 3;
  }

  static int slotWidth(ColumnType type) {
    return type.width() == 0 ? Integer.BYTES : type.width();
  }

  public ColumnType type() {
    return type;
  }

  public int rows() {
    return rows;
  }

  public int encodedLength() {
    return bytesAt - nullsAt + (type.width() == 0 ? end(rows - 1) : 0);
  }

  /** The bytes that {@link #read} takes, shared and not to be changed. */
  public ByteBuffer encoded() {
    return ByteBuffer.wrap(array, nullsAt, encodedLength());
  }

  public boolean isNull(int row) {
    return (array[nullsAt + (row >>> 3)] & (1 << (row & 7))) != 0;
  }

  /** The first null row from {@code from} on, or {@code to} if there is none before it. */
  public int nextNull(int from, int to) {
    for (int row = from; row < to; row = (row | 7) + 1) {
      int bits = (array[nullsAt + (row >>> 3)] & 0xff) >>> (row & 7);
      if (bits != 0) {
        return Math.min(to, row + Integer.numberOfTrailingZeros(bits));
      }
    }
    return to;
  }

  /** An integer of any width, a timestamp in microseconds, or a date in days. */
  public long getLong(int row) {
    switch (type.width()) {
      case 1:
        return array[slotsAt + row];
      case 2:
        return view.getShort(slotsAt + 2 * row);
      case 4:
        return view.getInt(slotsAt + 4 * row);
      default:
        return view.getLong(slotsAt + 8 * row);
    }
  }

  public boolean getBoolean(int row) {
    return array[slotsAt + row] != 0;
  }

  public double getDouble(int row) {
    return view.getDouble(slotsAt + 8 * row);
  }

  public BigDecimal getDecimal(int row) {
    return new BigDecimal(new BigInteger(getBytes(row)), ColumnType.DECIMAL_SCALE);
  }

  public String getString(int row) {
    return new String(array, offset(row), length(row), UTF_8);
  }

  public byte[] getBytes(int row) {
    return Arrays.copyOfRange(array, offset(row), offset(row) + length(row));
  }

  /** The shared array in which {@link #offset} and {@link #length} place a value's bytes. */
  public byte[] array() {
    return array;
  }

  public int offset(int row) {
    return type.width() == 0 ? bytesAt + end(row - 1) : slotsAt + row * type.width();
  }

  public int length(int row) {
    return type.width() == 0 ? end(row) - end(row - 1) : type.width();
  }

  private int end(int row) {
    return row < 0 ? 0 : view.getInt(slotsAt + Integer.BYTES * row);
  }
}
