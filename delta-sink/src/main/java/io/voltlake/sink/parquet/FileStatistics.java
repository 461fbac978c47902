package io.voltlake.sink.parquet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.api.Binary;

/**
 * Turns a file's Parquet statistics into Delta's. A bound that JSON or some reader cannot hold is
 * left out, which only stops readers from skipping the file.
 */
final class FileStatistics {
  /** Delta's default for how many columns have statistics. */
  private static final int COLUMNS = 32;

  private static final int TEXT_CODE_POINTS = 32;
  private static final int DOUBLE_DIGITS = 15;
  private static final long EARLIEST_MILLIS = Instant.parse("0001-01-01T00:00:00Z").toEpochMilli();
  private static final long LATEST_MILLIS =
      Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  private FileStatistics() {}

  static String json(Schema schema, long rows, List<BlockMetaData> rowGroups, BitSet notFinite) {
    ObjectNode all = JSON.objectNode().put("numRecords", rows);
    ObjectNode minima = all.putObject("minValues");
    ObjectNode maxima = all.putObject("maxValues");
    ObjectNode nulls = all.putObject("nullCount");
    for (int position = 0; position < Math.min(COLUMNS, schema.size()) && rows > 0; position++) {
      Column column = schema.column(position);
      Statistics<?> merged = rowGroups.get(0).getColumns().get(position).getStatistics().copy();
      for (BlockMetaData rowGroup : rowGroups.subList(1, rowGroups.size())) {
        merged.mergeStatistics(rowGroup.getColumns().get(position).getStatistics());
      }
      nulls.put(column.name(), merged.getNumNulls());
      if (merged.hasNonNullValue() && !notFinite.get(position)) {
        Optional<JsonNode> min = bound(column.type(), merged.genericGetMin(), false);
        Optional<JsonNode> max = bound(column.type(), merged.genericGetMax(), true);
        if (min.isPresent() && max.isPresent()) {
          minima.set(column.name(), min.get());
          maxima.set(column.name(), max.get());
        }
      }
    }
    return all.toString();
  }

  private static Optional<JsonNode> bound(ColumnType type, Object value, boolean upper) {
    return switch (type) {
      case TINYINT, SMALLINT, INTEGER, BIGINT ->
          Optional.of(JSON.numberNode(((Number) value).longValue()));
      case FLOAT -> Optional.of(JSON.numberNode((Double) value));
      case DECIMAL ->
          decimal(
                  new BigDecimal(
                      new BigInteger(((Binary) value).getBytes()), ColumnType.DECIMAL_SCALE),
                  upper)
              .map(bound -> JSON.rawValueNode(new RawValue(bound.toPlainString())));
      case TIMESTAMP -> time((Long) value, upper).map(JSON::textNode);
      case DATE -> date((Integer) value).map(JSON::textNode);
      case VARCHAR -> text(((Binary) value).toStringUsingUTF8(), upper).map(JSON::textNode);
      case VARBINARY, BOOLEAN -> Optional.empty(); // Delta keeps no bounds for these.
    };
  }

  /**
   * Trino reads these as doubles, and would wrongly skip a file if rounding narrowed its range. So
   * a bound with more digits than a double keeps is rounded outwards, with one unit to spare.
   */
  static Optional<BigDecimal> decimal(BigDecimal value, boolean upper) {
    BigDecimal bound = value;
    if (value.stripTrailingZeros().precision() > DOUBLE_DIGITS
        || wholeDigits(value) > DOUBLE_DIGITS) {
      BigDecimal rounded =
          value.round(
              new MathContext(DOUBLE_DIGITS, upper ? RoundingMode.CEILING : RoundingMode.FLOOR));
      bound = upper ? rounded.add(rounded.ulp()) : rounded.subtract(rounded.ulp());
    }
    return wholeDigits(bound) > ColumnType.DECIMAL_PRECISION - ColumnType.DECIMAL_SCALE
        ? Optional.empty()
        : Optional.of(bound.setScale(ColumnType.DECIMAL_SCALE));
  }

  private static int wholeDigits(BigDecimal value) {
    return value.precision() - value.scale();
  }

  /** Readers parse only four-digit years. */
  private static Optional<String> date(int days) {
    return Optional.of(LocalDate.ofEpochDay(days))
        .filter(date -> date.getYear() >= 1 && date.getYear() <= 9999)
        .map(LocalDate::toString);
  }

  /** Statistics hold milliseconds, so each bound is rounded outwards. */
  private static Optional<String> time(long micros, boolean upper) {
    long millis = Math.floorDiv(micros, 1000) + (upper && micros % 1000 != 0 ? 1 : 0);
    return millis < EARLIEST_MILLIS || millis > LATEST_MILLIS
        ? Optional.empty()
        : Optional.of(TIME.format(Instant.ofEpochMilli(millis)));
  }

  /**
   * Shortens a long text. A prefix is a lower bound, and becomes an upper bound when one of its
   * characters is raised: "abc" and "abd" enclose "abcdef". For characters below the surrogates,
   * that holds whether a reader compares UTF-8 or UTF-16.
   */
  static Optional<String> text(String value, boolean upper) {
    if (value.codePointCount(0, value.length()) <= TEXT_CODE_POINTS) {
      return Optional.of(value);
    }
    int end = value.offsetByCodePoints(0, TEXT_CODE_POINTS);
    if (!upper) {
      return Optional.of(value.substring(0, end));
    }
    for (int i = end - 1; i >= 0; i--) {
      if (value.charAt(i) < Character.MIN_SURROGATE - 1) {
        return Optional.of(value.substring(0, i) + (char) (value.charAt(i) + 1));
      }
    }
    return Optional.empty();
  }
}
