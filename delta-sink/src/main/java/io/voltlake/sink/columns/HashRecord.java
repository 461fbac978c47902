package io.voltlake.sink.columns;

import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.Ledger;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.config.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What a table's properties say about its hashed columns. docs/format.md lists them. */
public record HashRecord(Map<String, String> properties) {
  private static final String KEY = "voltlake.hash.key";
  private static final String HASHED = "voltlake.hashed.";
  private static final String CLEAR = "voltlake.clear.";

  public static HashRecord of(TableDefinition table) {
    return new HashRecord(table.properties());
  }

  /** The columns whose new values are hashes. */
  public Set<String> hashed() {
    return names(HASHED);
  }

  /** Those of them that still hold values from before hashing began. */
  public Set<String> clear() {
    return names(CLEAR);
  }

  /** The columns that a stream's settings hash, and of which a table holds values in clear. */
  public Set<String> inClear(Schema table, Settings stream) {
    Set<String> clear = ColumnSettings.names(stream, ColumnSettings.HASH);
    clear.removeIf(name -> table.positionOf(name) < 0 || hashed().contains(name));
    clear.addAll(clear());
    return clear;
  }

  public static Set<String> inClear(TableDefinition table, Settings stream) {
    return of(table).inClear(table.schema(), stream);
  }

  /** The type that a hashed column's values had. */
  public Optional<ColumnType> typeOf(String column) {
    return Optional.ofNullable(properties.get(HASHED + column))
        .map(type -> ColumnType.valueOf(type.toUpperCase(Locale.ROOT)));
  }

  /** Why the table must not be used with this key, if so. */
  public Optional<String> whyNot(Hasher hasher) {
    return Optional.ofNullable(properties.get(KEY))
        .filter(recorded -> !recorded.equals(hasher.fingerprint()))
        .map(
            recorded ->
                "the table was hashed with another hash.key (fingerprint %s, and ours is %s), so no hash would match. Set the key that it was written with, or give the stream another table.name."
                    .formatted(recorded, hasher.fingerprint()));
  }

  /** A sentence on the values that remain in clear, and how to hash them. */
  public static String remainsInClear(String stream, Set<String> columns) {
    return "the values of %s that were stored before hashing began remain in clear, in the table, its history and the tables beside it. To rewrite them, run: voltlake hash %s --purge"
        .formatted(String.join(", ", columns), stream);
  }

  /** The table with a column recorded as hashed. A release of format 1 would store it in clear. */
  public static TableDefinition withHashed(TableDefinition table, Column column, Hasher hasher) {
    return of(table).hashed().contains(column.name())
        ? table
        : table
            .atFormat2()
            .withProperties(
                Map.of(
                    KEY,
                    hasher.fingerprint(),
                    HASHED + column.name(),
                    column.type().name().toLowerCase(Locale.ROOT)));
  }

  /** Notes which rows are in clear, as partition:first:last:latest for each run with no holes. */
  static TableDefinition withClear(TableDefinition table, String column, Ledger ledger) {
    StringJoiner runs = new StringJoiner(" ", "[", "]");
    ledger
        .partitions()
        .forEach(
            (partition, all) ->
                all.stream()
                    .filter(run -> run.missing() == 0)
                    .forEach(
                        run ->
                            runs.add(
                                partition
                                    + ":"
                                    + run.first()
                                    + ":"
                                    + run.last()
                                    + ":"
                                    + run.latest())));
    return table.withProperties(Map.of(CLEAR + column, runs.toString()));
  }

  /** The rows that the table certainly held when hashing of a column began. */
  public List<IdentityRange> rowsInClear(String column) {
    return Pattern.compile("(\\d+):(\\d+):(\\d+):(-?\\d+)")
        .matcher(properties.getOrDefault(CLEAR + column, ""))
        .results()
        .map(
            run ->
                IntStream.rangeClosed(1, 4)
                    .mapToLong(part -> Long.parseLong(run.group(part)))
                    .toArray())
        .map(run -> new IdentityRange(run[0], run[0], run[1], run[2], Long.MIN_VALUE, run[3]))
        .toList();
  }

  /** The table, once these columns hold nothing but hashes. */
  public static TableDefinition withoutClear(TableDefinition table, Set<String> columns) {
    Map<String, String> rest = new HashMap<>(table.properties());
    columns.forEach(column -> rest.remove(CLEAR + column));
    return new TableDefinition(
        table.schema(), table.partitionColumns(), table.foreignColumns(), rest);
  }

  private Set<String> names(String prefix) {
    return properties.keySet().stream()
        .filter(name -> name.startsWith(prefix))
        .map(name -> name.substring(prefix.length()))
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
