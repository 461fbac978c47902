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
 * sequence numbers. Time only tells the two sides of a recovery apart, within {@link RewindRule}'s
 * bounds. The table is read once, so that the query sees one version of it.
 */
final class CurrentState {
  /**
   * In order: of rows that share a number, keep the newest. Drop the rows that the recovered
   * database has not numbered again yet. Take each key's last change in each partition. Then choose
   * among partitions: a delete outweighs another partition's row only if the key had come to the
   * deleting partition unseen, as it does when a cluster is resized.
   */
  private static final String QUERY =
      """
      WITH volt_numbered AS (
        SELECT {columns},
          volt_partition_id AS volt_part, volt_export_sequence_number AS volt_number,
          volt_export_operation AS volt_change, {micros} AS volt_at,
          lag({micros}) OVER (
            PARTITION BY volt_partition_id, volt_export_sequence_number
            ORDER BY volt_export_timestamp) AS volt_replaces,
          lead(volt_export_sequence_number) OVER (
            PARTITION BY volt_partition_id, volt_export_sequence_number
            ORDER BY volt_export_timestamp) AS volt_reused
        FROM {table}
        WHERE volt_export_sequence_number IS NOT NULL
      ), volt_newest AS (
        SELECT *,
          max(volt_replaces) OVER (PARTITION BY volt_part) AS volt_before,
          max(CASE WHEN volt_replaces IS NOT NULL THEN volt_at END) OVER (
            PARTITION BY volt_part) AS volt_after,
          max(volt_at) OVER (
            PARTITION BY volt_part ORDER BY volt_number DESC
            ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS volt_ceiling,
          max(CASE WHEN volt_replaces IS NOT NULL
              THEN least((volt_replaces + volt_at) / 2, volt_at - {slack}) END) OVER (
            PARTITION BY volt_part ORDER BY volt_number
            ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS volt_floor
        FROM volt_numbered
        WHERE volt_reused IS NULL
      ), volt_judged AS (
        SELECT *,
          min(CASE WHEN volt_ceiling < volt_after
              AND volt_at < greatest((volt_before + volt_after) / 2, volt_after - {slack})
              THEN volt_number END) OVER (PARTITION BY volt_part) AS volt_rolled_back_from
        FROM volt_newest
      ), volt_standing AS (
        SELECT *,
          row_number() OVER (
            PARTITION BY {key}, volt_part ORDER BY volt_number DESC) AS volt_age,
          first_value(volt_change) OVER (
            PARTITION BY {key}, volt_part ORDER BY volt_number) AS volt_first_change
        FROM volt_judged
        WHERE (volt_rolled_back_from IS NULL OR volt_number < volt_rolled_back_from)
          AND (volt_floor IS NULL OR volt_at >= volt_floor)
      ), volt_ranked AS (
        SELECT *,
          row_number() OVER (
            PARTITION BY {key}
            ORDER BY CASE WHEN volt_change IN (1, 4) THEN volt_at ELSE volt_at - {slack} END DESC,
              volt_part) AS volt_rank
        FROM volt_standing
        WHERE volt_age = 1 AND (volt_change IN (1, 4) OR volt_first_change IN (2, 3, 5))
      )
      SELECT {columns}
      FROM volt_ranked
      WHERE volt_rank = 1 AND volt_change IN (1, 4)\
      """;

  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");

  private CurrentState() {}

  /** The query over {@code quotedName}, under which the engine knows the table. */
  static String query(Engine engine, LakeTable table, String quotedName) {
    Map<String, String> parts =
        Map.of(
            "table", quotedName,
            "columns", names(engine, table.columns()),
            "key", names(engine, table.key()),
            "micros", engine.micros("volt_export_timestamp"),
            "slack", Long.toString(RewindRule.SLACK));
    // One pass, so that a name that looks like a placeholder stays a name.
    return PLACEHOLDER
        .matcher(QUERY)
        .replaceAll(found -> Matcher.quoteReplacement(requireNonNull(parts.get(found.group(1)))));
  }

  private static String names(Engine engine, List<String> columns) {
    return columns.stream().map(engine::name).collect(Collectors.joining(", "));
  }
}
