package io.voltlake.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.spark.FedDaemon.Change;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scala.Option;

class InteropTest {
  @TempDir static Path directory;
  private static FedDaemon daemon;
  private static SparkSession spark;

  @BeforeAll
  static void start() {
    daemon =
        new FedDaemon(
            directory.resolve("the analyst's lake"),
            Map.of("stream.streamed.checkpoint.interval", "4"));
    spark =
        LocalSpark.builder()
            .config("spark.sql.warehouse.dir", directory.resolve("warehouse").toString())
            .getOrCreate();
  }

  @AfterAll
  static void stop() {
    daemon.close();
    spark.stop();
  }

  @Test
  void readsInBatchAndAsAStreamAcrossACompaction() throws Exception {
    for (int first = 1; first < 50; first += 10) {
      daemon.insert("streamed", first, first + 9);
    }
    StreamingQuery stream = follow("streamed", false);
    assertThat(seen(stream)).isEqualTo(upTo(50));

    daemon.insert("streamed", 51, 60);
    daemon.voltlake("compact", "streamed");
    daemon.insert("streamed", 61, 70);

    assertThat(seen(stream)).isEqualTo(upTo(70));
    stream.stop();
    assertThat(table("streamed").inputFiles()).hasSize(2);
    assertThat(ids(table("streamed"))).isEqualTo(upTo(70));
    assertThat(ids(table("streamed").where("volt_export_timestamp = '2023-11-14 22:13:21'")))
        .containsExactly(1L);
  }

  @Test
  void theDaemonCarriesOnWithNoDuplicateAfterSparksOptimizeAndCheckpoint() throws Exception {
    for (int first = 1; first < 30; first += 10) {
      daemon.insert("optimized", first, first + 9);
    }
    spark.sql("OPTIMIZE delta.`" + daemon.table("optimized") + "`").collect();
    assertThat(table("optimized").inputFiles()).singleElement().asString().contains("part-0");

    assertThat(daemon.insert("optimized", 21, 40)).isEqualTo(10);

    checkpoint("optimized");
    daemon.insert("optimized", 41, 41);
    spark.sql("OPTIMIZE delta.`" + daemon.table("optimized") + "`").collect();
    checkpoint("optimized");
    daemon.restart(Map.of());
    assertThat(daemon.insert("optimized", 1, 50)).isEqualTo(9);

    daemon.voltlake("compact", "optimized");
    assertThat(daemon.insert("optimized", 1, 50)).isZero();
    assertThat(table("optimized").inputFiles()).singleElement().asString().doesNotContain("part-0");
    assertThat(ids(table("optimized").where("id = `order`"))).isEqualTo(upTo(50));
    assertThat(
            ids(table("optimized").where("unix_seconds(volt_export_timestamp) - id = 1700000000")))
        .isEqualTo(upTo(50));
    daemon.audit("optimized");
  }

  @Test
  void runsTheCurrentStateViewAndSeesARetractionAsADelete() throws Exception {
    daemon.send(
        "accounts",
        List.of(
            new Change(1, 0, 1, 1, 10),
            new Change(2, 0, 1, 2, 20),
            new Change(3, 1, 3, 1, 10),
            new Change(4, 1, 4, 7, 11),
            new Change(5, 2, 1, 3, 30),
            new Change(6, 3, 2, 2, 20)));
    String registration =
        daemon.voltlake(
            "register",
            "accounts",
            "--engine=spark",
            "--json",
            "--set=stream.accounts.view.key=id");
    for (int round = 0; round < 2; round++) {
      for (JsonNode statement : new ObjectMapper().readTree(registration).path("spark")) {
        spark.sql(statement.asText());
      }
    }
    assertThat(current()).containsExactlyInAnyOrder("7|11", "3|30");

    daemon.send("accounts", List.of(new Change(5, 60, 1, 4, 40)));
    assertThat(current()).containsExactlyInAnyOrder("7|11", "2|20", "4|40");

    StreamingQuery strict = follow("accounts", false);
    StreamingQuery lenient = follow("accounts", true);
    assertThat(seen(strict)).hasSize(7).isEqualTo(seen(lenient));
    daemon.voltlake("retract", "accounts", "--yes");

    assertThat(current()).containsExactlyInAnyOrder("7|11", "2|20", "4|40");
    assertThat(ids(table("accounts_retracted"))).containsExactly(2L, 3L);
    assertThatThrownBy(() -> seen(strict)).isInstanceOf(StreamingQueryException.class);
    assertThat(seen(lenient)).hasSize(7);
    lenient.stop();
  }

  @Test
  void downgradeUndoesDeletionVectorsAChangeFeedAndAConstraint() throws Exception {
    daemon.insert("upgraded", 1, 5);
    daemon.insert("upgraded", 6, 10);
    alter(
        "upgraded",
        "SET TBLPROPERTIES (delta.enableDeletionVectors = true, delta.enableChangeDataFeed = true)");
    alter("upgraded", "ADD CONSTRAINT small CHECK (id < 12)");
    spark.sql("DELETE FROM delta.`" + daemon.table("upgraded") + "` WHERE id = 4");
    assertDowngradeAsksFor("upgraded", "APPLY (PURGE)");
    spark.sql("REORG TABLE delta.`" + daemon.table("upgraded") + "` APPLY (PURGE)").collect();

    String report = assertGoesOnAfterDowngrade("upgraded", 6);
    assertThat(report).contains("version 5 (DELETE by Apache-Spark", "--accept-before");
    assertThatThrownBy(() -> daemon.audit("upgraded"))
        .hasMessageContainingAll(
            "lost 0, phantom 0, duplicate 0, corrupt 0", "foreign commit: version 5 changed rows");
    daemon.audit("upgraded", "--accept-before", report.substring(report.lastIndexOf(' ')).strip());
    assertThat(
            spark
                .read()
                .format("delta")
                .option("versionAsOf", 2)
                .load(daemon.table("upgraded"))
                .count())
        .isEqualTo(10);
  }

  @Test
  void downgradeUndoesColumnMappingAndV2Checkpoints() throws Exception {
    daemon.insert("mapped", 1, 10);
    alter(
        "mapped",
        "SET TBLPROPERTIES (delta.columnMapping.mode = 'name', delta.checkpointPolicy = 'v2')");
    assertDowngradeAsksFor("mapped", "'delta.columnMapping.mode' = 'none'");
    alter("mapped", "SET TBLPROPERTIES ('delta.columnMapping.mode' = 'none')");
    DeltaLog log = DeltaLog.forTable(spark, daemon.table("mapped"));
    log.checkpoint(log.update(false, Option.empty(), Option.empty()), Option.empty());
    assertDowngradeAsksFor("mapped", "DROP FEATURE v2Checkpoint");
    alter("mapped", "DROP FEATURE v2Checkpoint");

    assertThat(assertGoesOnAfterDowngrade("mapped", 5)).doesNotContain("--accept-before");
    daemon.audit("mapped");
  }

  private static void alter(String stream, String how) {
    spark.sql("ALTER TABLE delta.`" + daemon.table(stream) + "` " + how);
  }

  private static void assertDowngradeAsksFor(String stream, String step) {
    assertThatThrownBy(() -> daemon.insert(stream, 11, 15))
        .hasMessageContaining("voltlake downgrade");
    assertThatThrownBy(() -> daemon.voltlake("downgrade", stream)).hasMessageContaining(step);
  }

  /** Returns what the command printed. */
  private static String assertGoesOnAfterDowngrade(String stream, int newRows) throws Exception {
    String report = daemon.voltlake("downgrade", stream);
    assertThat(report).contains("to (1, 2)");
    assertThat(daemon.insert(stream, 1, 15)).isEqualTo(newRows);
    assertThat(ids(table(stream))).isEqualTo(upTo(15));
    assertThat(
            spark
                .sql("DESCRIBE DETAIL delta.`" + daemon.table(stream) + "`")
                .select("minReaderVersion", "minWriterVersion")
                .first()
                .mkString(", "))
        .isEqualTo("1, 2");
    return report;
  }

  @Test
  void theBaselineJobTypesTheExportersMessages() {
    String message =
        "'9','1700000000001000','2','0','0','1','NULL','a,''b''','12.340000000000','00FF','2024-02-29 12:30:45.123'"
            .replace('\'', '"');
    StructType columns =
        KafkaToDelta.columns("n INT, s STRING, d DECIMAL(38,12), b BINARY, t TIMESTAMP");

    Row row =
        KafkaToDelta.typed(spark.createDataset(List.of(message), Encoders.STRING()).toDF(), columns)
            .selectExpr(
                "string(volt_export_timestamp)",
                "n",
                "s",
                "d",
                "hex(b)",
                "string(t)",
                "string(volt_export_date)")
            .first();

    assertThat(row.mkString("|"))
        .isEqualTo(
            "2023-11-14 22:13:20.001|null|a,\"b\"|12.340000000000|00FF|2024-02-29 12:30:45.123|2023-11-14");
  }

  private static void checkpoint(String stream) {
    DeltaLog log = DeltaLog.forTable(spark, daemon.table(stream));
    Snapshot latest = log.update(false, Option.empty(), Option.empty());
    log.checkpoint(latest, Option.empty());
    assertThat(Path.of(daemon.table(stream), "_delta_log"))
        .isDirectoryContaining(
            file -> file.endsWith("%020d.checkpoint.parquet".formatted(latest.version())));
  }

  private static Dataset<Row> table(String stream) {
    return spark.read().format("delta").load(daemon.table(stream));
  }

  private static StreamingQuery follow(String stream, boolean skipChanges) throws Exception {
    return spark
        .readStream()
        .format("delta")
        .option("skipChangeCommits", skipChanges)
        .load(daemon.table(stream))
        .writeStream()
        .format("memory")
        .queryName(stream + "_" + skipChanges)
        .start();
  }

  private static List<Long> seen(StreamingQuery stream) {
    stream.processAllAvailable();
    return ids(spark.table(stream.name()));
  }

  private static List<String> current() {
    return spark.table("voltdb.accounts_current").collectAsList().stream()
        .map(row -> row.mkString("|"))
        .toList();
  }

  private static List<Long> ids(Dataset<Row> rows) {
    return rows.select("id").as(Encoders.LONG()).collectAsList().stream().sorted().toList();
  }

  private static List<Long> upTo(long last) {
    return LongStream.rangeClosed(1, last).boxed().toList();
  }
}
