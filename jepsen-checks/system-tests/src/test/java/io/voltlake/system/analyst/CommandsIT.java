package io.voltlake.system.analyst;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.minio.FaultProxy;
import io.voltlake.check.minio.HeldRequest;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.S3Access;
import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.lake.Lake;
import io.voltlake.system.Finished;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Retract and register through the launcher, on MinIO, with no daemon. */
class CommandsIT {
  private static final Schema SCHEMA =
      Schema.ofStream(List.of(new Column("id", ColumnType.BIGINT)));
  private static final long START = 1_700_000_000_000_000L;
  private static final long MINUTE = 60_000_000;

  @TempDir static Path directory;
  private static MinioServer minio;

  @BeforeAll
  static void startMinio() throws IOException {
    minio = MinioServer.start(directory.resolve("minio"));
  }

  @AfterAll
  static void stopMinio() {
    minio.close();
  }

  @Test
  void aRerunFinishesARetractionThatWasKilledBetweenItsTwoCommits() throws Exception {
    load("killed", rows(0, 1, 10, START), rows(1, 1, 10, START), rows(0, 8, 8, START + MINUTE));
    String[] retract = {"retract", "orders", "--position=1=6", "--yes", "--json"};
    try (FaultProxy proxy = FaultProxy.start(minio.endpoint())) {
      HeldRequest swap =
          proxy.hold(request -> request.isCommit() && request.path().contains("/orders/"));
      try (Child command =
          Child.start(
              "retract",
              directory.resolve("retract.log"),
              voltlake("killed", proxy.settings(), retract))) {
        command.await("reach its last commit", Duration.ofMinutes(2), swap::hasArrived);
        command.kill();
      }
    }
    assertThat(table("killed/orders").count()).isEqualTo(21);
    assertThat(table("killed/orders_retracted").count()).isEqualTo(7);

    Finished rerun = Finished.run(voltlake("killed", minio.settings(), retract)).exiting(0);

    JsonNode report = new ObjectMapper().readTree(rerun.out());
    assertThat(report.path("moved").asBoolean()).isTrue();
    assertThat(report.path("partitions").findValuesAsText("rows")).containsExactly("3", "4");
    assertThat(table("killed/orders").count()).isEqualTo(14);
    assertThat(table("killed/orders_retracted").longs("id"))
        .containsExactly(8L, 9L, 10L, 107L, 108L, 109L, 110L);
  }

  @Test
  void registerPrintsSqlForEveryEngine() throws Exception {
    load("printed", rows(0, 1, 2, START));
    Path ddl =
        Files.writeString(
            directory.resolve("schema.sql"),
            "CREATE TABLE orders EXPORT TO TARGET lake ON INSERT, UPDATE, DELETE (id BIGINT PRIMARY KEY);");

    Finished register =
        Finished.run(voltlake("printed", minio.settings(), "register", "--set=schema.ddl=" + ddl));

    assertThat(register.exiting(0).out())
        .containsSubsequence(
            "-- Databricks",
            "LOCATION 's3://lake/printed/orders';",
            "CREATE OR REPLACE VIEW `voltdb`.`orders_current`",
            "-- Spark",
            "LOCATION 's3a://lake/printed/orders';",
            "-- Trino",
            "table_location => 's3://lake/printed/orders');",
            "-- DuckDB",
            "delta_scan('s3://lake/printed/orders');");
  }

  @Test
  void registerAppliesItToAWorkspace() throws Exception {
    load("applied", rows(0, 1, 2, START));
    String succeeded =
        """
        {"statement_id": "s1", "status": {"state": "SUCCEEDED"},
         "manifest": {"schema": {"columns": [{"name": "location"}]}},
         "result": {"data_array": [["s3://lake/applied/orders"]]}}
        """;
    List<String> statements = new CopyOnWriteArrayList<>();
    HttpServer workspace = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    workspace.createContext(
        "/api/2.0/sql/statements",
        exchange -> {
          statements.add(
              new ObjectMapper().readTree(exchange.getRequestBody()).path("statement").asText());
          exchange.sendResponseHeaders(200, succeeded.length());
          exchange.getResponseBody().write(succeeded.getBytes(UTF_8));
          exchange.close();
        });
    workspace.start();
    try {
      Map<String, String> settings = new HashMap<>(minio.settings());
      settings.put("databricks.host", "http://127.0.0.1:" + workspace.getAddress().getPort());
      settings.put("databricks.token", "dapi-stand-in");
      settings.put("databricks.warehouse", "w1");

      Finished register = Finished.run(voltlake("applied", settings, "register", "--apply"));

      assertThat(register.exiting(0).out()).contains("registered `voltdb`.`orders`");
      assertThat(statements)
          .hasSize(4)
          .anyMatch(sql -> sql.startsWith("CREATE TABLE IF NOT"))
          .endsWith("REPAIR TABLE `voltdb`.`orders` SYNC METADATA");
    } finally {
      workspace.stop(0);
    }
  }

  private static ProcessBuilder voltlake(
      String lake, Map<String, String> settings, String... words) {
    List<String> arguments = new ArrayList<>(List.of(words));
    arguments.add("--set=lake.uri=" + minio.uri(lake));
    settings.forEach((key, value) -> arguments.add("--set=" + key + "=" + value));
    ProcessBuilder command = Installation.command("voltlake", arguments);
    command.environment().putAll(minio.environment());
    return command;
  }

  private static DeltaTable table(String path) {
    return DeltaTable.open(
        minio.uri(path),
        S3Access.from(minio.environment())
            .overriddenBy(minio.endpoint().toString(), MinioServer.REGION));
  }

  private static void load(String lake, Block... blocks) throws IOException {
    Map<String, String> settings = new HashMap<>(minio.settings());
    settings.put("lake.uri", minio.uri(lake));
    settings.put("s3.access.key", MinioServer.ACCESS_KEY);
    settings.put("s3.secret.key", minio.secretKey());
    try (Lake tables = Lake.guest(new Settings(settings))) {
      for (Block block : blocks) {
        Lake.await(tables.submit(Batch.inOrder("orders", block)));
      }
    }
  }

  private static Block rows(long partition, long first, long last, long micros) {
    BlockBuilder block = new BlockBuilder(SCHEMA);
    for (long sequence = first; sequence <= last; sequence++) {
      long[] values = {0, micros, sequence, partition, 0, 1, 100 * partition + sequence};
      for (int column = 0; column < values.length; column++) {
        block.column(column).addLong(values[column]);
      }
      block.endRow();
    }
    return block.build();
  }
}
