package io.voltlake.check.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.delta.kernel.types.BasePrimitiveType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.TimestampNTZType;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.TableRow;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/** Computes what one row adds to a table's checksum, as docs/format.md defines it. */
final class Checksum {
  private static final Pattern TYPE_NAME =
      Pattern.compile(
          "_(?:bigint|boolean|date|decimal|float|geography|integer|smallint|timestamp|tinyint"
              + "|varbinary|varchar)");

  private final int[] positions;
  private final long[] names;

  /** For rows of the table that are scanned with these columns. */
  Checksum(DeltaTable table, List<String> scanned) {
    List<String> summed =
        table.columns().stream()
            .filter(name -> !table.partitionColumns().contains(name))
            .filter(name -> isScalar(table.schema().get(name).getDataType()))
            .toList();
    positions = summed.stream().mapToInt(scanned::indexOf).toArray();
    names =
        IntStream.range(0, summed.size())
            .mapToLong(i -> mix(crc(TYPE_NAME.split(summed.get(i), 2)[0].getBytes(UTF_8))))
            .toArray();
  }

  long of(Identity identity, TableRow row) {
    long key = mix(mix(mix(identity.partition()) + identity.sequence()) + identity.timestamp());
    long sum = 0;
    for (int i = 0; i < positions.length; i++) {
      Object value = row.get(positions[i]);
      if (value != null) {
        sum += mix((key ^ names[i]) + number(value));
      }
    }
    return sum;
  }

  /** Only another engine can have added a column of any other type. */
  private static boolean isScalar(DataType type) {
    return type instanceof DecimalType
        || (type instanceof BasePrimitiveType && !(type instanceof TimestampNTZType));
  }

  private static long number(Object value) {
    if (value instanceof String text) {
      return crc(text.getBytes(UTF_8));
    } else if (value instanceof byte[] bytes) {
      return crc(bytes);
    } else if (value instanceof Instant time) {
      return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
    } else if (value instanceof LocalDate date) {
      return date.toEpochDay();
    } else if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    } else if (value instanceof Double real) {
      return Double.doubleToLongBits(real);
    } else if (value instanceof BigDecimal decimal) {
      BigInteger unscaled = decimal.unscaledValue();
      long high = unscaled.shiftRight(Long.SIZE).longValue();
      return crc(ByteBuffer.allocate(16).putLong(high).putLong(unscaled.longValue()).array());
    }
    return ((Number) value).longValue();
  }

  private static long crc(byte[] bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return crc.getValue();
  }

  private static long mix(long input) {
    long z = input;
    z ^= z >>> 30;
    z *= 0xbf58476d1ce4e5b9L;
    z ^= z >>> 27;
    z *= 0x94d049bb133111ebL;
    return z ^ z >>> 31;
  }
}
