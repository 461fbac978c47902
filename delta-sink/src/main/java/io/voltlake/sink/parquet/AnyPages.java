package io.voltlake.sink.parquet;

import io.voltlake.connector.row.ColumnBuilder;
import io.voltlake.connector.row.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

/** Reads a column in any encoding, and as any engine stores its type, a value at a time. */
record AnyPages(ColumnReader in, ColumnType type) implements ColumnSource {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  @Override
  public void copy(ColumnBuilder out, int rows) {
    for (int row = 0; row < rows; row++) {
      if (in.getCurrentDefinitionLevel() < in.getDescriptor().getMaxDefinitionLevel()) {
        out.addNull();
      } else {
        copyValue(out);
      }
      in.consume();
    }
  }

  private void copyValue(ColumnBuilder out) {
    PrimitiveType stored = in.getDescriptor().getPrimitiveType();
    switch (stored.getPrimitiveTypeName()) {
      case INT32 -> out.addLong(in.getInteger());
      case INT64 -> out.addLong(toMicros(stored, in.getLong()));
      case INT96 -> out.addLong(legacyTimestamp(in.getBinary()));
      case BOOLEAN -> out.addBoolean(in.getBoolean());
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

  /** Converts a timestamp in milliseconds or nanoseconds. Any other value is returned as it is. */
  static long toMicros(PrimitiveType stored, long value) {
    if (stored.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation time
        && time.getUnit() != LogicalTypeAnnotation.TimeUnit.MICROS) {
      return time.getUnit() == LogicalTypeAnnotation.TimeUnit.MILLIS
          ? value * 1000
          : Math.floorDiv(value, 1000);
    }
    return value;
  }

  /** Reads INT96, Spark's default for timestamps: nanoseconds of the day, then the Julian day. */
  static long legacyTimestamp(Binary value) {
    ByteBuffer bytes = value.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    long nanos = bytes.getLong();
    return (bytes.getInt() - JULIAN_DAY_OF_1970) * MICROS_PER_DAY + nanos / 1000;
  }
}
