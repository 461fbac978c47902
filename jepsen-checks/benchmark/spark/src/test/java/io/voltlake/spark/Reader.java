package io.voltlake.spark;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Another program that reads the sample lake. Its values come back as Long, Double, BigDecimal,
 * Instant, LocalDate, Boolean, String or ByteBuffer, by the type that it gives the column.
 */
interface Reader {
  /** Every row and column of a table or view. */
  List<Map<String, Object>> rows(String name) throws Exception;

  /** The rows with this value, by a filter that the reader may use to skip files. */
  List<Map<String, Object>> rows(String name, String column, Object value) throws Exception;

  /** A time at the precision that this reader has. */
  default Instant rounded(Instant time) {
    return time;
  }
}
