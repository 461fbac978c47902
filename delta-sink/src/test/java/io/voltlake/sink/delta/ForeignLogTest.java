package io.voltlake.sink.delta;

import static io.voltlake.sink.commit.Refusal.Reason.INCOMPATIBLE;
import static io.voltlake.sink.lake.TestLake.STREAM;
import static io.voltlake.sink.lake.TestLake.range;
import static io.voltlake.sink.lake.TestLake.send;
import static io.voltlake.sink.lake.TestLake.sendSingly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.Gap;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.lake.OnDisk;
import io.voltlake.sink.maintenance.Vacuum;
import io.voltlake.sink.storage.DiskStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the Delta protocol lets other engines leave in a log. DuckDB writes their Parquet. */
class ForeignLogTest extends OnDisk {
  private Lake daemon;

  /** Leaves versions 0 to 3, with rows 1 to 3. */
  @BeforeEach
  void fill() throws IOException {
    daemon = lakes.set("checkpoint.interval", "6").guest();
    sendSingly(daemon, 1, 3);
  }

  private DeltaTableLog log() {
    return new DeltaTableLog(new DiskStore(lakes.directory()), InstantSource.system());
  }

  /** Checkpoints the newest version as queries over our own checkpoint, one for each part. */
  private void checkpointAs(String... parts) throws IOException, SQLException {
    long version = log().segment().writeCheckpoint(new DiskStore(lakes.directory()), 0).version();
    Path ours = root.resolve("ours" + version + ".parquet");
    Files.move(lakes.logFile(version, "checkpoint.parquet"), ours);
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = duck.createStatement()) {
      sql.execute("CREATE VIEW ours AS FROM '" + ours + "'");
      for (int part = 0; part < parts.length; part++) {
        String number = parts.length == 1 ? "" : ".%010d.%010d".formatted(part + 1, parts.length);
        Path file = lakes.logFile(version, "checkpoint" + number + ".parquet");
        sql.execute("COPY (%s) TO '%s' (COMPRESSION zstd)".formatted(parts[part], file));
      }
    }
    Files.delete(lakes.directory().resolve(LogFiles.LAST_CHECKPOINT));
  }

  private void deleteEntriesBefore(long version) throws IOException {
    for (long old = 0; old < version; old++) {
      Files.deleteIfExists(lakes.logFile(old, "json"));
    }
  }

  private void assertCarriesOnAfterARestart() throws IOException {
    assertThat(send(lakes.guest(), Rows.sequence(1, 4, Rows.START)).stored()).isOne();
    assertThat(lakes.ids()).isEqualTo(range(1, 4));
  }

  @Test
  void goesOnCheckpointingAndVacuumingAfterAnotherEngineCleansTheLog() throws Exception {
    checkpointAs("FROM ours");
    deleteEntriesBefore(3);

    assertThat(new Vacuum(daemon.table(STREAM), () -> false).run(false).files()).isEmpty();
    sendSingly(daemon, 4, 5);
    await().until(() -> Files.exists(lakes.logFile(5, "checkpoint.parquet")));
    deleteEntriesBefore(5);
    assertThat(lakes.ids()).isEqualTo(range(1, 5));
  }

  @Test
  void findsADeleteThatCleanUpHasTakenOutOfTheLog() throws Exception {
    DataFile second =
        log().state().orElseThrow().files().values().stream()
            .filter(file -> file.identities().minSequence() == 2)
            .findAny()
            .orElseThrow();
    lakes.commitAsStranger(
        "{\"remove\":{\"path\":\"%s\",\"deletionTimestamp\":1,\"dataChange\":true}}"
            .formatted(second.path()));
    lakes.setPropertyAsStranger("comment", "changes no data");
    checkpointAs("FROM ours");
    deleteEntriesBefore(5);

    assertThat(lakes.guest().status(STREAM).orElseThrow().gaps())
        .containsExactly(new Gap(0, 2, 2, 1));
    assertRefused(
        () -> sendSingly(lakes.set("foreign.changes", "halt").guest(), 4, 4),
        INCOMPATIBLE,
        "commit before version 5 may have changed the table's data");
    Lake lake = lakes.set("foreign.changes", "warn").guest();
    assertThat(send(lake, Rows.sequence(1, 3, Rows.START)).stored()).isOne();
    assertThat(lake.status(STREAM).orElseThrow().rewinds()).isEmpty();
  }

  @Test
  void theWriterMergesItsOwnFilesAndNeverOpensAnotherEngines() throws IOException {
    Files.writeString(lakes.directory().resolve("part-0.parquet"), "no merge can read this");
    DataFile ours = log().state().orElseThrow().files().values().iterator().next();
    lakes.commitAsStranger(
        "{\"add\":{\"path\":\"part-0.parquet\",\"partitionValues\":{\"volt_export_date\":\"%s\"},\"size\":22,\"modificationTime\":1,\"dataChange\":false}}"
            .formatted(ours.partitionValue()));

    sendSingly(
        lakes.set("compaction.enabled", "true").set("compaction.min.files", "4").guest(), 4, 4);

    await().until(() -> log().state().orElseThrow().files().size() == 2);
    assertThat(log().state().orElseThrow().files()).containsKey("part-0.parquet");
  }

  @Test
  void goesOnAfterAnotherEngineReplacesTheCheckpointThatItKnew() throws Exception {
    DiskStore store = new DiskStore(lakes.directory());
    log().segment().writeCheckpoint(store, 0);
    LogSegment known = log().segment();
    checkpointAs("FROM ours");
    deleteEntriesBefore(3);

    List<String> files = new ArrayList<>();
    known.filesInUseSince(store, 0, files::add);
    assertThat(files).hasSize(3);
  }

  @Test
  void readsACheckpointInPartsAndIgnoresAnUnfinishedOne() throws Exception {
    checkpointAs("FROM ours WHERE add IS NULL", "FROM ours WHERE add IS NOT NULL");
    deleteEntriesBefore(3);
    lakes.commitAsStranger("{\"txn\":{\"appId\":\"a\",\"version\":7}}");
    Files.writeString(lakes.logFile(4, "checkpoint.0000000001.0000000002.parquet"), "half");

    assertCarriesOnAfterARestart();
  }

  @Test
  void readsStatisticsThatAreStoredAsAStruct() throws Exception {
    List<DataFile> before = List.copyOf(log().state().orElseThrow().files().values());
    String bounds =
        "{id: 'BIGINT', volt_partition_id: 'BIGINT', volt_export_sequence_number: 'BIGINT', volt_export_timestamp: 'TIMESTAMP'}";
    checkpointAs(
        """
        SELECT * REPLACE (if(add IS NULL, NULL, {
          path: add.path, partitionValues: add.partitionValues, size: add.size,
          modificationTime: add.modificationTime, dataChange: false,
          stats_parsed: from_json(add.stats, '%s')}) AS add) FROM ours
        """
            .formatted(
                "{numRecords: 'BIGINT', minValues: B, maxValues: B}"
                    .replace(" B,", " " + bounds + ",")
                    .replace(" B}", " " + bounds + "}")
                    .replace('\'', '"')
                    .replaceAll("(\\w+):", "\"$1\":")));

    assertThat(log().state().orElseThrow().files().values())
        .containsExactlyInAnyOrderElementsOf(before);
  }

  @Test
  void commitsOnACheckpointWhoseOwnEntryIsGone() throws Exception {
    checkpointAs("FROM ours");
    deleteEntriesBefore(4);

    assertThat(send(lakes.guest(), Rows.sequence(1, 4, Rows.START)).stored()).isOne();
    // Delta Kernel reads the table only from a checkpoint that has its entry.
    log().segment().writeCheckpoint(new DiskStore(lakes.directory()), 0);
    assertThat(lakes.ids()).isEqualTo(range(1, 4));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "{\"vers", "{\"version\":1,\"size\":9}", "{\"version\":99,\"size\":9}"})
  void needsNoTruePointerToTheLastCheckpoint(String pointer) throws Exception {
    checkpointAs("FROM ours");
    deleteEntriesBefore(3);
    Path file = Files.writeString(lakes.directory().resolve(LogFiles.LAST_CHECKPOINT), pointer);

    assertThat(send(lakes.guest(), Rows.sequence(1, 4, Rows.START)).stored()).isOne();
    Files.delete(file);
    assertThat(lakes.ids()).isEqualTo(range(1, 4));
  }

  @Test
  void ignoresChecksumsCompactedEntriesAndActionsThatItDoesNotKnow() throws IOException {
    Files.writeString(lakes.logFile(3, "crc"), "{}");
    Files.writeString(lakes.logFile(1, "%020d.compacted.json".formatted(3)), "{}");
    Files.writeString(
        lakes.logFile(4, "json"),
        "{\"later\":{}}\r\n\r\n{\"add\":null,\"metaData\":null,\"txn\":{\"appId\":\"a\",\"version\":7}}");

    assertThat(send(lakes.guest(), Rows.sequence(1, 4, Rows.START)).stored()).isOne();
    assertThat(log().state().orElseThrow().slots()).containsEntry("a", 7L);
    assertThat(log().state().orElseThrow().files()).hasSize(4);
  }

  @Test
  void passesOverACheckpointWithoutOurProgressAndNamesItIfNothingElseIsLeft() throws Exception {
    checkpointAs("FROM ours WHERE txn IS NULL");
    assertCarriesOnAfterARestart();

    deleteEntriesBefore(3);
    assertRefused(
        () -> sendSingly(lakes.guest(), 1, 1), INCOMPATIBLE, "3.checkpoint", "txn actions");
  }

  @Test
  void namesV2Checkpoints() throws IOException {
    Files.writeString(lakes.logFile(3, "checkpoint.80a083e8-7026-4e79-81be-64bd76c43a11.json"), "");
    deleteEntriesBefore(3);

    assertRefused(() -> sendSingly(lakes.guest(), 4, 4), INCOMPATIBLE, "v2Checkpoint");
  }

  private void respellAFile(String prefix) throws IOException {
    DataFile file = log().state().orElseThrow().files().values().iterator().next();
    lakes.commitAsStranger(
        "{\"remove\":{\"path\":\"%s\",\"dataChange\":false}}".formatted(file.path()),
        "{\"add\":{\"path\":\"%s\",\"partitionValues\":{\"volt_export_date\":\"2026-01-01\"},\"size\":%d,\"modificationTime\":1,\"dataChange\":false}}"
            .formatted(prefix + file.path(), file.size()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"file:", "file://", ""})
  void findsRepeatsInAFileWithAnAbsolutePath(String scheme) throws IOException {
    respellAFile(scheme + lakes.directory() + "/");

    assertThat(send(lakes.guest(), Rows.sequence(1, 4, Rows.START)).stored()).isOne();
  }

  @Test
  void namesAFileOutsideTheTable() throws IOException {
    respellAFile("file:" + lakes.directory() + "-copy/");

    assertRefused(
        () -> sendSingly(lakes.guest(), 1, 1), INCOMPATIBLE, "-copy/", "outside the table");
  }

  @Test
  void keepsAFileThatARestoreBroughtBackThroughACheckpoint() throws IOException {
    String add =
        Files.readAllLines(lakes.logFile(1, "json")).stream()
            .filter(line -> line.startsWith("{\"add\""))
            .findAny()
            .orElseThrow();
    lakes.commitAsStranger(add.replace("{\"add\":{", "{\"remove\":{\"deletionTimestamp\":1,"));
    lakes.commitAsStranger(add);
    log().segment().writeCheckpoint(new DiskStore(lakes.directory()), 1000);
    deleteEntriesBefore(5);

    assertCarriesOnAfterARestart();
  }
}
