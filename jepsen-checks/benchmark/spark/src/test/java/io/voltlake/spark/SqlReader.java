package io.voltlake.spark;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** A reader that has run the statements of {@code voltlake register}, and is asked in SQL. */
interface SqlReader extends Reader {
  List<Map<String, Object>> query(String sql) throws Exception;

  @Override
  default List<Map<String, Object>> rows(String name) throws Exception {
    return query("SELECT * FROM voltdb." + name);
  }

  @Override
  default List<Map<String, Object>> rows(String name, String column, Object value)
      throws Exception {
    return query("SELECT * FROM voltdb.%s WHERE %s = %s".formatted(name, column, literal(value)));
  }

  private String literal(Object value) {
    if (value instanceof Instant time) {
      return DateTimeFormatter.ofPattern("'TIMESTAMP '''uuuu-MM-dd HH:mm:ss.SSSSSS' UTC'''")
          .format(rounded(time).atOffset(ZoneOffset.UTC));
    } else if (value instanceof LocalDate) {
      return "DATE '" + value + "'";
    } else if (value instanceof Double) {
      return "CAST('" + value + "' AS double)";
    } else if (value instanceof BigDecimal number) {
      return "CAST('" + number.toPlainString() + "' AS decimal(38, 12))";
    } else if (value instanceof ByteBuffer bytes) {
      return "X'" + HexFormat.of().formatHex(bytes.array()) + "'";
    }
    return value instanceof String ? "'" + value + "'" : value.toString();
  }

  /** A driver's value as {@link Reader} gives it. */
  static Object plain(Object value) {
    if (value instanceof Byte || value instanceof Short || value instanceof Integer) {
      return ((Number) value).longValue();
    }
    return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
  }
}
