package io.voltlake.sink.catalog;

import static java.util.Objects.requireNonNull;

import io.voltlake.sink.commit.RewindRule;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The query that turns a table's change log into the rows that VoltDB holds now. Order comes from
 * sequence numbers, and {@link RewindRule} says which rows stand. The table is read once, so that
 * the query sees one version of it.
 */
final class CurrentState {
  /**
   * Up to {@code volt_standing} this is {@link RewindRule#add} in window functions, under the same
   * names. It then takes each key's last change in each partition, and chooses among partitions: a
   * delete outweighs another partition's row only if the key had come to the deleting partition
   * unseen, as it does when a cluster is resized. A queued row ran no sooner than the rows before
   * it, so that choice goes by {@code volt_ran}.
   */
  private static final String QUERY =
      """
      WITH volt_numbered AS (
        SELECT {columns},
          volt_partition_id AS volt_part, volt_export_sequence_number AS volt_number,
          volt_export_operation AS volt_change, {micros} AS volt_at,
          row_number() OVER ({same_number}) AS volt_rows,
          lag({micros}) OVER ({same_number}) AS volt_replaced,
          lead(volt_export_sequence_number) OVER ({same_number}) AS volt_reused
        FROM {table}
        WHERE volt_export_sequence_number IS NOT NULL
      ), volt_newest AS (
        SELECT *,
          lag(volt_rows, 1, 1) OVER ({in_order}) AS volt_previous_rows,
          lag(volt_at) OVER ({in_order}) AS volt_previous_at,
          max(CASE WHEN volt_replaced < volt_at
              THEN least(volt_replaced + {outage}, (volt_replaced + volt_at) / 2) END) OVER (
            {in_order} {earlier}) AS volt_floor,
          max(volt_at) OVER ({in_order} DESC {so_far}) AS volt_ceiling
        FROM volt_numbered
        WHERE volt_reused IS NULL
      ), volt_lives AS (
        SELECT *,
          max(CASE WHEN volt_rows > volt_previous_rows
              OR volt_replaced + {outage} > volt_previous_at THEN volt_number END) OVER (
            {in_order} {earlier}) AS volt_life
        FROM volt_newest
      ), volt_compared AS (
        SELECT *,
          min(CASE WHEN volt_life IS NOT NULL THEN volt_previous_at END) OVER (
            PARTITION BY volt_part, volt_life ORDER BY volt_number {so_far}) AS volt_oldest_new
        FROM volt_lives
      ), volt_judged AS (
        SELECT *,
          min(CASE WHEN volt_ceiling < volt_oldest_new AND (volt_at < volt_floor
              OR (volt_rows <> volt_previous_rows AND volt_at + {outage} <= volt_oldest_new))
              THEN volt_number END) OVER (PARTITION BY volt_part) AS volt_tail
        FROM volt_compared
      ), volt_standing AS (
        SELECT *,
          max(volt_at) OVER ({in_order} {so_far}) AS volt_ran,
          row_number() OVER (
            PARTITION BY {key}, volt_part ORDER BY volt_number DESC) AS volt_age,
          first_value(volt_change) OVER (
            PARTITION BY {key}, volt_part ORDER BY volt_number) AS volt_first_change
        FROM volt_judged
        WHERE (volt_tail IS NULL OR volt_number < volt_tail)
          AND (volt_floor IS NULL OR volt_at >= volt_floor)
      ), volt_ranked AS (
        SELECT *,
          row_number() OVER (
            PARTITION BY {key}
            ORDER BY CASE WHEN volt_change IN (1, 4) THEN volt_ran ELSE volt_ran - {skew} END DESC,
              volt_part) AS volt_rank
        FROM volt_standing
        WHERE volt_age = 1 AND (volt_change IN (1, 4) OR volt_first_change IN (2, 3, 5))
      )
      SELECT {columns}
      FROM volt_ranked
      WHERE volt_rank = 1 AND volt_change IN (1, 4)\
      """;

  /** How far the clocks of two partitions may differ. */
  private static final long CLOCK_SKEW_MICROS = 3_000_000;

  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");

  private CurrentState() {}

  /** The query over {@code quotedName}, under which the engine knows the table. */
  static String query(Engine engine, LakeTable table, String quotedName) {
    Map<String, String> parts =
        Map.of(
            "table",
            quotedName,
            "columns",
            names(engine, table.columns()),
            "key",
            names(engine, table.key()),
            "micros",
            engine.micros("volt_export_timestamp"),
            "outage",
            Long.toString(RewindRule.OUTAGE),
            "skew",
            Long.toString(CLOCK_SKEW_MICROS),
            "same_number",
            "PARTITION BY volt_partition_id, volt_export_sequence_number ORDER BY volt_export_timestamp",
            "in_order",
            "PARTITION BY volt_part ORDER BY volt_number",
            "so_far",
            "ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW",
            "earlier",
            "ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING");
    // One pass, so that a name that looks like a placeholder stays a name.
    return PLACEHOLDER
        .matcher(QUERY)
        .replaceAll(found -> Matcher.quoteReplacement(requireNonNull(parts.get(found.group(1)))));
  }

  private static String names(Engine engine, List<String> columns) {
    return columns.stream().map(engine::name).collect(Collectors.joining(", "));
  }
}
