package io.voltlake.sink.columns;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.ColumnVector;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;

/**
 * The one text of each value, which is what gets hashed and what erasure compares. It is stored
 * format: docs/personal-data.md defines it, and it must never change.
 */
public final class ValueText {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /** No DECIMAL needs more, and 1E999999999 must not be spelt out. */
  private static final int MAX_SCALE = 100;

  private ValueText() {}

  /** The text of a value that is not null. */
  public static String of(ColumnVector values, int row) {
    return switch (values.type()) {
      case TINYINT, SMALLINT, INTEGER, BIGINT -> Long.toString(values.getLong(row));
      case FLOAT -> of(values.getDouble(row));
      case DECIMAL -> of(values.getDecimal(row));
      // VoltDB's own exporters cut a time to milliseconds in just this way.
      case TIMESTAMP -> TIME.format(Instant.ofEpochMilli(values.getLong(row) / 1000));
      case DATE -> LocalDate.ofEpochDay(values.getLong(row)).toString();
      case BOOLEAN -> Boolean.toString(values.getBoolean(row));
      case VARCHAR -> values.getString(row);
      case VARBINARY -> HexFormat.of().formatHex(values.getBytes(row));
    };
  }

  /**
   * The text of a value as a person typed it, such as 1.5 for 1.50; empty if it is no such value.
   */
  public static Optional<String> parse(ColumnType type, String typed) {
    try {
      return switch (type) {
        case TINYINT, SMALLINT, INTEGER, BIGINT ->
            Optional.of(Long.toString(Long.parseLong(typed)));
        case FLOAT -> Optional.of(of(Double.parseDouble(typed)));
        case DECIMAL ->
            Optional.of(new BigDecimal(typed))
                .filter(number -> Math.abs((long) number.scale()) <= MAX_SCALE)
                .map(ValueText::of);
        case TIMESTAMP -> Optional.of(TIME.format(OffsetDateTime.parse(typed)));
        case DATE -> Optional.of(LocalDate.parse(typed).toString());
        case BOOLEAN ->
            Optional.of(typed.toLowerCase(Locale.ROOT)).filter(word -> word.matches("true|false"));
        case VARCHAR -> Optional.of(typed);
        case VARBINARY -> Optional.of(HexFormat.of().formatHex(HexFormat.of().parseHex(typed)));
      };
    } catch (IllegalArgumentException | DateTimeException notOfThatType) {
      return Optional.empty();
    }
  }

  /** The shortest digits that read back the same. Double.toString differs between Java versions. */
  private static String of(double value) {
    return Double.isFinite(value)
        ? of(new BigDecimal(NumberOutput.toString(value, true)))
        : Double.toString(value);
  }

  private static String of(BigDecimal value) {
    return value.stripTrailingZeros().toPlainString();
  }
}
