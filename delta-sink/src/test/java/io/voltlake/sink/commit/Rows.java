package io.voltlake.sink.commit;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnBuilder;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collection;
import java.util.stream.LongStream;

/** Builds blocks for tests. */
public final class Rows {
  /** 2026-01-01T00:00:00Z. */
  public static final long START = 1_767_225_600_000_000L;

  public static final long SECOND = 1_000_000;

  /** A row's identity. */
  public record Id(long partition, long sequence, long timestamp) {}

  private final BlockBuilder builder;

  /** Columns are written as in "amount INTEGER". */
  public Rows(String... columns) {
    builder =
        new BlockBuilder(
            Schema.ofStream(
                Arrays.stream(columns)
                    .map(column -> column.split(" "))
                    .map(parts -> new Column(parts[0], ColumnType.valueOf(parts[1])))
                    .toList()));
  }

  /** Rows of partition 0, exported a millisecond apart from a time on, whose id is their number. */
  public static Block sequence(long first, long last, long start) {
    Rows rows = new Rows("id BIGINT");
    LongStream.rangeClosed(first, last)
        .forEach(number -> rows.add(new Id(0, number, start + 1000 * number), number));
    return rows.build();
  }

  public static Block of(Collection<Id> ids) {
    Rows rows = new Rows("id BIGINT");
    ids.forEach(id -> rows.add(id, id.sequence()));
    return rows.build();
  }

  public Rows add(long sequence, Object... values) {
    return add(new Id(0, sequence, START + 1000 * sequence), values);
  }

  public Rows add(Id id, Object... values) {
    long[] metadata = {id.sequence(), id.timestamp(), id.sequence(), id.partition(), 0, 1};
    for (int i = 0; i < metadata.length; i++) {
      builder.column(i).addLong(metadata[i]);
    }
    for (int i = 0; i < values.length; i++) {
      put(builder.column(metadata.length + i), values[i]);
    }
    builder.endRow();
    return this;
  }

  private static void put(ColumnBuilder column, Object value) {
    if (value == null) {
      column.addNull();
    } else if (value instanceof Double number) {
      column.addDouble(number);
    } else if (value instanceof BigDecimal number) {
      column.addDecimal(number);
    } else if (value instanceof Number number) {
      column.addLong(number.longValue());
    } else if (value instanceof Instant time) {
      column.addLong(time.getEpochSecond() * SECOND + time.getNano() / 1000);
    } else if (value instanceof LocalDate date) {
      column.addLong(date.toEpochDay());
    } else if (value instanceof Boolean flag) {
      column.addBoolean(flag);
    } else if (value instanceof byte[] bytes) {
      column.addBytes(bytes, 0, bytes.length);
    } else {
      column.addString((String) value);
    }
  }

  public Block build() {
    return builder.build();
  }
}
