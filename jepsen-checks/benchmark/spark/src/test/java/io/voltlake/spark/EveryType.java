package io.voltlake.spark;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnBuilder;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Rows with an {@code id} and a column of every type, such as {@code a_date}. */
final class EveryType {
  /** So many rows hold all the extreme values. The last has only nulls. */
  static final int EXTREME_ROWS = 8;

  private static final Schema SCHEMA =
      Schema.ofStream(
          Stream.concat(
                  Stream.of(new Column("id", ColumnType.BIGINT)),
                  Arrays.stream(ColumnType.values()).map(type -> new Column(column(type), type)))
              .toList());
  private static final String MOST_DIGITS = "9".repeat(26) + "." + "9".repeat(12);

  /** One exported row. The operation is 1 for an insert, 2 for a delete, 3 and 4 for an update. */
  record Change(int partition, long sequence, int second, int operation, Map<String, Object> row) {}

  private EveryType() {}

  static String column(ColumnType type) {
    return "a_" + type.name().toLowerCase(Locale.ROOT);
  }

  static List<?> extremes(ColumnType type) {
    return switch (type) {
      case TINYINT -> List.of(-127L, 127L);
      case SMALLINT -> List.of(-32_767L, 32_767L);
      case INTEGER -> List.of(-2_147_483_647L, 2_147_483_647L);
      case BIGINT -> List.of(-Long.MAX_VALUE, Long.MAX_VALUE, (1L << 53) + 1);
      case FLOAT ->
          List.of(
              -Double.MAX_VALUE,
              Double.MAX_VALUE,
              Double.MIN_VALUE,
              -0.0,
              Double.POSITIVE_INFINITY,
              Double.NEGATIVE_INFINITY,
              Double.NaN);
      case DECIMAL ->
          Stream.of("-" + MOST_DIGITS, MOST_DIGITS, "0.000000000001", "1234567890123.456789012345")
              .map(BigDecimal::new)
              .toList();
      case TIMESTAMP ->
          Stream.of(
                  "0001-01-01T00:00:00Z",
                  "9999-12-31T23:59:59.999999Z",
                  "1582-10-10T12:00:00Z", // The Julian calendar gave way, and had no such day.
                  "1899-12-31T23:59:59Z",
                  "1969-12-31T23:59:59.999999Z",
                  "2024-02-29T12:30:45.123456Z")
              .map(Instant::parse)
              .toList();
      case DATE ->
          Stream.of("0001-01-01", "9999-12-31", "1582-10-10", "1969-12-31")
              .map(LocalDate::parse)
              .toList();
      case VARCHAR ->
          List.of("", Character.toString(0x10FFFF).repeat(40), "\0é\n\"南😀", "z".repeat(5000));
      case VARBINARY ->
          Stream.of("", "ff".repeat(40), "0080")
              .map(hex -> ByteBuffer.wrap(HexFormat.of().parseHex(hex)))
              .toList();
      case BOOLEAN -> List.of(false, true);
    };
  }

  /** Each type's extreme value of this number, or null where it has no more. */
  static Map<String, Object> row(long id, int number) {
    Map<String, Object> row = new HashMap<>(Map.of("id", id));
    for (ColumnType type : ColumnType.values()) {
      row.put(column(type), number < extremes(type).size() ? extremes(type).get(number) : null);
    }
    return row;
  }

  static Block block(List<Change> changes) {
    BlockBuilder block = new BlockBuilder(SCHEMA);
    for (Change change : changes) {
      List<Object> values =
          new ArrayList<>(
              List.of(
                  0,
                  Instant.ofEpochSecond(1_700_000_000L + change.second()),
                  change.sequence(),
                  change.partition(),
                  0,
                  change.operation()));
      SCHEMA.columns().stream()
          .skip(values.size())
          .forEach(column -> values.add(change.row().get(column.name())));
      for (int position = 0; position < values.size(); position++) {
        add(block.column(position), values.get(position));
      }
      block.endRow();
    }
    return block.build();
  }

  private static void add(ColumnBuilder column, Object value) {
    if (value == null) {
      column.addNull();
    } else if (value instanceof Instant time) {
      column.addLong(micros(time));
    } else if (value instanceof LocalDate date) {
      column.addLong(date.toEpochDay());
    } else if (value instanceof Double number) {
      column.addDouble(number);
    } else if (value instanceof BigDecimal number) {
      column.addDecimal(number);
    } else if (value instanceof Boolean truth) {
      column.addBoolean(truth);
    } else if (value instanceof String text) {
      column.addString(text);
    } else if (value instanceof ByteBuffer bytes) {
      column.addBytes(bytes.array(), 0, bytes.capacity());
    } else {
      column.addLong(((Number) value).longValue());
    }
  }

  static long micros(Instant time) {
    return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
  }

  static Instant time(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }
}
