package io.voltlake.sink.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.sink.config.Settings;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RegistrationTest {
  private static final Settings MAIN = new Settings(Map.of("catalog.name", "main"));
  private static final LakeTable ORDERS =
      new LakeTable("orders", "s3://lake/prod/orders", List.of("id"), List.of());

  @Test
  void namesATableInAzureByItsDataLakeAddress() {
    for (Engine engine : Engine.values()) {
      assertThat(engine.location("wasbs://lake@acme.blob.core.windows.net/a.blob.b"))
          .isEqualTo("abfss://lake@acme.dfs.core.windows.net/a.blob.b");
    }
  }

  @Test
  void eachEngineGetsItsOwnStatementAndScheme() {
    assertThat(new Registration(Engine.DATABRICKS, MAIN).statements(List.of(ORDERS)))
        .containsExactly(
            "CREATE SCHEMA IF NOT EXISTS `main`.`voltdb`",
            "CREATE TABLE IF NOT EXISTS `main`.`voltdb`.`orders` USING DELTA LOCATION"
                + " 's3://lake/prod/orders'",
            "REPAIR TABLE `main`.`voltdb`.`orders` SYNC METADATA");
    assertThat(new Registration(Engine.SPARK, MAIN).createTable(ORDERS))
        .endsWith("LOCATION 's3a://lake/prod/orders'");
    assertThat(new Registration(Engine.TRINO, MAIN).createTable(ORDERS))
        .isEqualTo(
            "CALL \"main\".system.register_table(schema_name => 'voltdb', table_name => 'orders',"
                + " table_location => 's3://lake/prod/orders')");
  }

  @Test
  void awkwardNamesAndPathsStayTextInDuckDb() throws SQLException {
    String location = "/my lake/it's \\ ${x} %s; --";
    try (DuckDb duck = new DuckDb()) {
      duck.execute(
          """
          CREATE MACRO delta_scan(location) AS TABLE SELECT 0 AS volt_partition_id,
            1 AS volt_export_sequence_number, make_timestamp(0) AS volt_export_timestamp,
            1 AS volt_export_operation, 7 AS "order", location AS "a""b {key} $1"
          """);
      duck.register(
          new Settings(Map.of("catalog.schema", "sales \"eu\"")),
          new LakeTable("select", location, List.of("order", "a\"b {key} $1"), List.of("order")));

      assertThat(duck.rows("SELECT * FROM \"sales \"\"eu\"\"\".select_current"))
          .containsExactly("7|" + location);
    }
  }

  @Test
  void sparkSqlEscapesWithBackslashesAndLeavesNoVariable() {
    assertThat(Engine.SPARK.text("it's \\ ${env:HOME}"))
        .isEqualTo("'it\\'s \\\\ $\\u007Benv:HOME}'");
    assertThat(Engine.SPARK.name("a`b")).isEqualTo("`a``b`");
    assertThatThrownBy(() -> Engine.DATABRICKS.name("${x}")).hasMessageContaining("variable");
  }

  @Test
  void refusesAViewThatWouldReplaceATable() {
    List<LakeTable> tables =
        List.of(
            new LakeTable("t", "/t", List.of("id"), List.of("id")),
            new LakeTable("t_current", "/t_current", List.of("id"), List.of()));

    assertThatThrownBy(() -> new Registration(Engine.DUCKDB, MAIN).statements(tables))
        .hasMessageContaining("would be named t_current");
  }
}
