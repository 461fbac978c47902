package io.voltlake.sink.commit;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.connector.row.Schema;
import java.time.LocalDate;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a table's partition column is derived. The source column stays in the files, because a Delta
 * partition value cannot tell an empty string from null.
 */
public record Partitioning(Unit unit, String source) {
  /** What rows of one partition have in common. */
  public enum Unit {
    NONE,
    DATE,
    HOUR,
    VALUE
  }

  private static final String EXPORT_TIME = Schema.METADATA.get(Schema.EXPORT_TIMESTAMP).name();
  private static final Pattern SYNTAX = Pattern.compile("none|(date|hour)(:.+)?|value:.+");
  private static final long MICROS_PER_HOUR = 3_600_000_000L;

  public static final Partitioning NONE = new Partitioning(Unit.NONE, EXPORT_TIME);
  public static final Partitioning BY_EXPORT_DATE = new Partitioning(Unit.DATE, EXPORT_TIME);

  public static Partitioning parse(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    if (!SYNTAX.matcher(lower).matches()) {
      throw new IllegalArgumentException(
          "expected date, hour, none, date:COLUMN, hour:COLUMN or value:COLUMN");
    }
    String[] parts = lower.split(":", 2);
    return new Partitioning(
        Unit.valueOf(parts[0].toUpperCase(Locale.ROOT)),
        parts.length == 2 ? parts[1].strip() : EXPORT_TIME);
  }

  /** The text that {@link #parse} reads. */
  public String text() {
    return unitName() + (source.equals(EXPORT_TIME) && unit != Unit.VALUE ? "" : ":" + source);
  }

  /** The partition column, which is a date if the unit is and otherwise a string. */
  public Optional<String> column() {
    String stem = source.equals(EXPORT_TIME) ? "volt_export" : source;
    return unit == Unit.NONE ? Optional.empty() : Optional.of(stem + "_" + unitName());
  }

  private String unitName() {
    return unit.name().toLowerCase(Locale.ROOT);
  }

  boolean accepts(ColumnType type) {
    return switch (type) {
      case TINYINT, SMALLINT, INTEGER, BIGINT, VARCHAR, BOOLEAN -> unit == Unit.VALUE;
      case TIMESTAMP -> unit != Unit.VALUE;
      case DATE -> unit != Unit.HOUR;
      case FLOAT, DECIMAL, VARBINARY -> false;
    };
  }

  /** Where the rows from {@code from} on may stop sharing a partition; at most {@code end}. */
  int endOfSameValue(Block block, int from, int end) {
    ColumnVector values = sourceIn(block);
    int to = values == null ? end : from + 1;
    while (values != null && to < end && clearlyAlike(values, from, to)) {
      to++;
    }
    return to;
  }

  /** A row's partition value, with "" for null. */
  public String valueOf(Block block, int row) {
    ColumnVector values = sourceIn(block);
    return values == null ? "" : valueOf(values, row);
  }

  private @Nullable ColumnVector sourceIn(Block block) {
    int position = block.schema().positionOf(source);
    return unit == Unit.NONE || position < 0 || !accepts(block.column(position).type())
        ? null
        : block.column(position);
  }

  /** Neighbours mostly share a partition, which saves formatting a value for each row. */
  private static boolean clearlyAlike(ColumnVector values, int one, int other) {
    return !values.isNull(one)
        && !values.isNull(other)
        && values.type() != ColumnType.VARCHAR
        && bucket(values, one) == bucket(values, other);
  }

  private static long bucket(ColumnVector values, int row) {
    return values.type() == ColumnType.TIMESTAMP
        ? Math.floorDiv(values.getLong(row), MICROS_PER_HOUR)
        : values.getLong(row);
  }

  private String valueOf(ColumnVector values, int row) {
    if (values.isNull(row)) {
      return "";
    }
    return switch (values.type()) {
      case VARCHAR -> values.getString(row);
      case BOOLEAN -> Boolean.toString(values.getBoolean(row));
      case DATE -> dateOrHour(24 * values.getLong(row));
      case TIMESTAMP -> dateOrHour(bucket(values, row));
      default -> Long.toString(values.getLong(row));
    };
  }

  /** Takes hours since 1970. */
  private String dateOrHour(long hours) {
    LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(hours, 24));
    if (date.getYear() < 1 || date.getYear() > 9999) {
      return ""; // Readers parse only four-digit years.
    }
    return unit == Unit.HOUR
        ? String.format(Locale.ROOT, "%s-%02d", date, Math.floorMod(hours, 24))
        : date.toString();
  }
}
