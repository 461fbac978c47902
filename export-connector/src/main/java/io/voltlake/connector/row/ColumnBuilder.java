package io.voltlake.connector.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Collects one column's values. A value that the type cannot hold exactly is refused. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here wraps a whole array.
public final class ColumnBuilder {
  private static final int INITIAL_ROWS = 64;

  private final Column column;
  private final ColumnType type;
  private final int slotWidth;
  private final boolean takesLongs;
  private byte[] nulls = new byte[INITIAL_ROWS / 8];
  private ByteBuffer slots;
  private byte[] bytes = new byte[0];
  private int byteCount;
  private int rows;

  ColumnBuilder(Column column) {
    this.column = column;
    this.type = column.type();
    this.slotWidth = ColumnVector.slotWidth(type);
    this.takesLongs = type.isInteger() || type == ColumnType.TIMESTAMP || type == ColumnType.DATE;
    this.slots = littleEndian(new byte[INITIAL_ROWS * slotWidth]);
  }

  public void addNull() {
    int at = nextSlot();
    nulls[(rows - 1) >>> 3] |= (byte) (1 << ((rows - 1) & 7));
    if (type.width() == 0) {
      slots.putInt(at, byteCount);
    } else {
      Arrays.fill(slots.array(), at, at + slotWidth, (byte) 0);
    }
  }

  /** Adds an integer of any width, a timestamp in microseconds, or a date in days. */
  public void addLong(long value) {
    int unusedBits = Long.SIZE - Byte.SIZE * slotWidth;
    if (!takesLongs || value << unusedBits >> unusedBits != value) {
      throw doesNotFit(value);
    }
    int at = nextSlot();
    switch (slotWidth) {
      case 1:
        slots.put(at, (byte) value);
        break;
      case 2:
        slots.putShort(at, (short) value);
        break;
      case 4:
        slots.putInt(at, (int) value);
        break;
      default:
        slots.putLong(at, value);
    }
  }

  public void addBoolean(boolean value) {
    if (type != ColumnType.BOOLEAN) {
      throw doesNotFit(value);
    }
    int at = nextSlot();
    slots.put(at, (byte) (value ? 1 : 0));
  }

  public void addDouble(double value) {
    if (type != ColumnType.FLOAT) {
      throw doesNotFit(value);
    }
    int at = nextSlot();
    slots.putDouble(at, value);
  }

  public void addDecimal(BigDecimal value) {
    // As VoltDB gives most values: already scaled, and small.
    if (value.scale() == ColumnType.DECIMAL_SCALE
        && value.unscaledValue().bitLength() < Long.SIZE) {
      long unscaled = value.unscaledValue().longValue();
      addUnscaledDecimal(unscaled < 0 ? -1 : 0, unscaled);
      return;
    }
    BigDecimal exact =
        value.scale() > ColumnType.DECIMAL_SCALE || value.signum() == 0
            ? value.stripTrailingZeros()
            : value;
    if (type != ColumnType.DECIMAL
        || exact.scale() > ColumnType.DECIMAL_SCALE
        || (long) exact.precision() - exact.scale()
            > ColumnType.DECIMAL_PRECISION - ColumnType.DECIMAL_SCALE) {
      throw doesNotFit(value);
    }
    BigInteger unscaled = exact.setScale(ColumnType.DECIMAL_SCALE).unscaledValue();
    addUnscaledDecimal(unscaled.shiftRight(Long.SIZE).longValue(), unscaled.longValue());
  }

  /** Adds a decimal given as the two halves of its unscaled 128-bit value. */
  public void addUnscaledDecimal(long high, long low) {
    if (type != ColumnType.DECIMAL) {
      throw doesNotFit("a decimal");
    }
    int at = nextSlot();
    slots.putLong(at, Long.reverseBytes(high));
    slots.putLong(at + Long.BYTES, Long.reverseBytes(low));
  }

  public void addString(String value) {
    byte[] utf8 = value.getBytes(UTF_8);
    addBytes(utf8, 0, utf8.length);
  }

  /** Adds binary, or text that is already UTF-8. */
  public void addBytes(byte[] source, int offset, int length) {
    if (type.width() != 0) {
      throw doesNotFit("text or binary");
    }
    if (length > bytes.length - byteCount) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(byteCount, length), 2 * bytes.length));
    }
    System.arraycopy(source, offset, bytes, byteCount, length);
    byteCount += length;
    int at = nextSlot();
    slots.putInt(at, byteCount);
  }

  /** Adds values of a fixed width that lie end to end, each as {@link ColumnVector} holds it. */
  public void addEncoded(ByteBuffer source, int count) {
    if (type.width() == 0) {
      throw doesNotFit("a value of fixed width");
    }
    while (rows + count > nulls.length * 8) {
      grow();
    }
    source.get(slots.array(), rows * slotWidth, count * slotWidth);
    rows += count;
  }

  /** Copies a value from a vector of the same type. */
  public void addFrom(ColumnVector source, int row) {
    if (source.type() != type) {
      throw doesNotFit(source.type());
    } else if (source.isNull(row)) {
      addNull();
    } else if (type.width() == 0) {
      addBytes(source.array(), source.offset(row), source.length(row));
    } else {
      int at = nextSlot();
      System.arraycopy(source.array(), source.offset(row), slots.array(), at, slotWidth);
    }
  }

  int rows() {
    return rows;
  }

  int encodedLength() {
    return ColumnVector.bitmapBytes(rows) + rows * slotWidth + byteCount;
  }

  void truncate(int keptRows) {
    if (rows > keptRows) {
      Arrays.fill(
          nulls, ColumnVector.bitmapBytes(keptRows), ColumnVector.bitmapBytes(rows), (byte) 0);
      nulls[keptRows >>> 3] &= (byte) ((1 << (keptRows & 7)) - 1);
      rows = keptRows;
    }
    if (type.width() == 0) {
      byteCount = rows == 0 ? 0 : slots.getInt((rows - 1) * slotWidth);
    }
  }

  ColumnVector build() {
    ByteBuffer encoded = ByteBuffer.allocate(encodedLength());
    encoded.put(nulls, 0, ColumnVector.bitmapBytes(rows));
    encoded.put(slots.array(), 0, rows * slotWidth);
    encoded.put(bytes, 0, byteCount);
    return new ColumnVector(type, rows, encoded.array(), 0);
  }

  private int nextSlot() {
    if (rows == nulls.length * 8) {
      grow();
    }
    return rows++ * slotWidth;
  }

  private void grow() {
    nulls = Arrays.copyOf(nulls, 2 * nulls.length);
    slots = littleEndian(Arrays.copyOf(slots.array(), 2 * slots.capacity()));
  }

  private static ByteBuffer littleEndian(byte[] array) {
    return ByteBuffer.wrap(array).order(ByteOrder.LITTLE_ENDIAN);
  }

  private IllegalArgumentException doesNotFit(Object value) {
    return new IllegalArgumentException(value + " does not fit column " + column);
  }
}
