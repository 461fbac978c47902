package io.voltlake.sink.parquet;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.sink.commit.Refusal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;

/**
 * Which calendar a file's dates and times are in. Parquet's is the proleptic Gregorian. Spark 2
 * used one that is Julian before 1582, with other time zone offsets before 1900, so Spark 3 refuses
 * older values unless the footer tells it which of the two they are in.
 */
final class Calendars {
  private static final String SPARK_VERSION = "org.apache.spark.version";

  /** Spark has no other mark for the Gregorian calendar than a version of 3.1 or later. */
  static final Map<String, String> GREGORIAN = Map.of(SPARK_VERSION, "3.1.0");

  private static final long FIRST_COMMON_DAY = LocalDate.of(1582, 10, 15).toEpochDay();
  private static final long FIRST_COMMON_MICROS =
      Instant.parse("1900-01-01T00:00:00Z").toEpochMilli() * 1000;

  private Calendars() {}

  static boolean isLegacy(Map<String, String> footer) {
    return footer.containsKey("org.apache.spark.legacyDateTime")
        || footer.containsKey("org.apache.spark.legacyINT96")
        || footer.getOrDefault(SPARK_VERSION, "").startsWith("2.");
  }

  /** Refuses values of a legacy file that would mean another time once copied into one of ours. */
  static void checkSameInBoth(String uri, Block block) throws Refusal {
    for (int position = 0; position < block.schema().size(); position++) {
      ColumnVector values = block.column(position);
      boolean isDate = values.type() == ColumnType.DATE;
      if (isDate || values.type() == ColumnType.TIMESTAMP) {
        for (int row = 0; row < block.rows(); row++) {
          if (!values.isNull(row)
              && values.getLong(row) < (isDate ? FIRST_COMMON_DAY : FIRST_COMMON_MICROS)) {
            throw Refusal.incompatible(
                "%s: Spark wrote column %s in its legacy calendar, which differs before 1900. Rewrite the file with spark.sql.parquet.datetimeRebaseModeInWrite and int96RebaseModeInWrite set to CORRECTED."
                    .formatted(uri, block.schema().column(position).name()));
          }
        }
      }
    }
  }
}
