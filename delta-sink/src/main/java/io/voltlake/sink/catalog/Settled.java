package io.voltlake.sink.catalog;

/** The query for a stream's rows up to its newest cut. */
final class Settled {
  /**
   * A cut gives the last number of each partition, so of the rule for rewinds only one part is
   * needed: of rows that share a number, the newest stands. Finding those takes a second pass over
   * the table, which reads nothing unless the cut says that there are some.
   */
  private static final String QUERY =
      """
      WITH volt_cut AS (
        SELECT volt_partition_id, last_sequence_number, exported_through, rolled_back_rows
        FROM %1$s
        WHERE %2$s = %3$s AND cut = (SELECT max(cut) FROM %1$s WHERE %2$s = %3$s)
      ), volt_reused AS (
        SELECT r.volt_partition_id, r.volt_export_sequence_number,
          max(r.volt_export_timestamp) AS volt_newest
        FROM volt_cut c
        JOIN %4$s r ON r.volt_partition_id = c.volt_partition_id
        WHERE c.rolled_back_rows > 0 AND r.volt_export_timestamp <= c.exported_through
        GROUP BY r.volt_partition_id, r.volt_export_sequence_number
        HAVING count(*) > 1
      )
      SELECT t.*
      FROM volt_cut c
      JOIN %4$s t ON t.volt_partition_id = c.volt_partition_id
      LEFT JOIN volt_reused r ON r.volt_partition_id = t.volt_partition_id
        AND r.volt_export_sequence_number = t.volt_export_sequence_number
      WHERE t.volt_export_sequence_number <= c.last_sequence_number
        AND t.volt_export_timestamp <= c.exported_through
        AND (r.volt_newest IS NULL OR t.volt_export_timestamp = r.volt_newest)\
      """;

  private Settled() {}

  /** The query over the tables that the engine knows by these quoted names. */
  static String query(Engine engine, String stream, String table, String cuts) {
    return QUERY.formatted(cuts, engine.name("stream"), engine.text(stream), table);
  }
}
