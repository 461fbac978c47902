package io.voltlake.check.bench;

import io.voltlake.check.table.TableRow;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import it.unimi.dsi.fastutil.HashCommon;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.voltdb.types.TimestampType;

/**
 * The row that every case uses: six columns, which with VoltDB's six make twelve. Its values follow
 * from its id and look random, so they can be checked and do not compress away.
 */
record Event(long id) {
  static final String STREAM = "events";
  static final String DDL =
      """
      CREATE STREAM events PARTITION ON COLUMN id EXPORT TO TARGET lake (
        id BIGINT NOT NULL, account INTEGER, amount DECIMAL, rate FLOAT, note VARCHAR(63 BYTES),
        placed TIMESTAMP);
      """;
  static final String SPARK_COLUMNS =
      "id BIGINT, account INT, amount DECIMAL(38,12), rate DOUBLE, note STRING, placed TIMESTAMP";
  static final Schema SCHEMA =
      Schema.ofStream(
          List.of(
              new Column("id", ColumnType.BIGINT),
              new Column("account", ColumnType.INTEGER),
              new Column("amount", ColumnType.DECIMAL),
              new Column("rate", ColumnType.FLOAT),
              new Column("note", ColumnType.VARCHAR),
              new Column("placed", ColumnType.TIMESTAMP)));
  static final List<String> COLUMNS = List.of("id", "account", "amount", "rate", "note", "placed");

  private static final long FIRST_MILLIS = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
  private static final long UNITS_PER_CENT = 10_000_000_000L;
  private static final DateTimeFormatter CSV_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** The arguments of the stream's insert procedure. */
  Object[] parameters() {
    return new Object[] {
      id, account(), amount(), rate(), note(), new TimestampType(placedMicros())
    };
  }

  /** As the connector would send it. */
  void addTo(BlockBuilder block, int partition, long sequence, long exportMicros) {
    block.column(Schema.TRANSACTION_ID).addLong(sequence << 14 | partition);
    block.column(Schema.EXPORT_TIMESTAMP).addLong(exportMicros);
    block.column(Schema.SEQUENCE_NUMBER).addLong(sequence);
    block.column(Schema.PARTITION_ID).addLong(partition);
    block.column(Schema.SITE_ID).addLong((long) partition << 32);
    block.column(Schema.OPERATION).addLong(1);
    int own = Schema.METADATA.size();
    block.column(own).addLong(id);
    block.column(own + 1).addLong(account());
    block.column(own + 2).addUnscaledDecimal(0, cents() * UNITS_PER_CENT);
    block.column(own + 3).addDouble(rate());
    block.column(own + 4).addString(note());
    block.column(own + 5).addLong(placedMicros());
    block.endRow();
  }

  /** As VoltDB's Kafka exporter would send it. */
  String toCsv(int partition, long sequence, long exportMicros) {
    return Stream.of(
            sequence << 14 | partition,
            exportMicros,
            sequence,
            partition,
            (long) partition << 32,
            1,
            id,
            account(),
            amount(),
            rate(),
            note(),
            CSV_TIME.format(Instant.EPOCH.plus(placedMicros(), ChronoUnit.MICROS)))
        .map(String::valueOf)
        .collect(Collectors.joining("\",\"", "\"", "\""));
  }

  /** Whether a row of {@link #COLUMNS} has this event's values. */
  boolean matches(TableRow row) {
    return Objects.equals(row.get(1), account())
        && row.get(2) instanceof BigDecimal stored
        && stored.compareTo(amount()) == 0
        && Objects.equals(row.get(3), rate())
        && Objects.equals(row.get(4), note())
        && !row.isNull(5)
        && row.getLong(5) == placedMicros();
  }

  private long noise() {
    return HashCommon.murmurHash3(id + 1) >>> 1;
  }

  private int account() {
    return (int) (noise() % 100_000);
  }

  private long cents() {
    return (noise() >>> 20) % 10_000_000;
  }

  private BigDecimal amount() {
    return BigDecimal.valueOf(cents() * UNITS_PER_CENT, ColumnType.DECIMAL_SCALE);
  }

  private double rate() {
    return (double) ((noise() >>> 8) % 1_000_000) / 1000;
  }

  private String note() {
    return "order " + Long.toHexString(noise()) + " by card";
  }

  private long placedMicros() {
    return (FIRST_MILLIS + id) * 1000;
  }
}
