package io.voltlake.sink.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class SettledTest {
  @Test
  void showsTheNewestCutsRowsOnEitherSideOfARecovery() throws SQLException {
    try (DuckDb duck = new DuckDb()) {
      duck.execute(
          """
          CREATE TABLE t (volt_partition_id BIGINT, volt_export_sequence_number BIGINT,
            volt_export_timestamp BIGINT, val TEXT);
          CREATE TABLE cuts (cut BIGINT, stream TEXT, volt_partition_id BIGINT,
            last_sequence_number BIGINT, exported_through BIGINT, rolled_back_rows BIGINT);
          INSERT INTO t VALUES (0, 1, 10, 'a'), (0, 2, 10, 'b'), (0, 3, 10, 'c'), (0, 4, 10, 'd'),
            (1, 1, 10, 'x'), (0, 2, 50, 'new b'), (0, 3, 50, 'new c');
          INSERT INTO cuts VALUES (1, 'it''s', 0, 3, 10, 0), (1, 'it''s', 1, 0, 10, 0),
            (2, 'other', 0, 9, 99, 0)
          """);
      assertThat(settled(duck)).containsExactly("a", "b", "c");

      duck.execute("INSERT INTO cuts VALUES (3, 'it''s', 0, 2, 50, 3), (3, 'it''s', 1, 1, 10, 0)");
      assertThat(settled(duck)).containsExactly("a", "new b", "x");
    }
  }

  private static List<String> settled(DuckDb duck) throws SQLException {
    return duck.rows(
        "SELECT val FROM (" + Settled.query(Engine.DUCKDB, "it's", "t", "cuts") + ") ORDER BY val");
  }
}
