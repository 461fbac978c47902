package io.voltlake.sink.mirror;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.lake.TestLake;
import io.voltlake.sink.maintenance.Migration;
import io.voltlake.sink.text.SchemaHistory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rounds: how a mirror follows its stream. */
class MirrorTest {
  @TempDir Path root;

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void equalsTheTableThroughRandomChangesMergesAndRestarts(boolean connected, boolean vectors)
      throws IOException {
    Random random = new Random(7);
    try (MirrorRig rig = new MirrorRig(root, connected, vectors).start()) {
      for (int round = 0; round < 30; round++) {
        for (int change = 1 + random.nextInt(round == 0 ? 2000 : 120); change > 0; change--) {
          if (random.nextInt(4) == 0) {
            rig.volt.delete(random.nextInt(1000));
          } else {
            rig.volt.upsert(random.nextInt(1000), random.nextLong());
          }
        }
        rig.step();
        // A merge runs a few rounds after it began, so rows are marked while it is under way.
        if (round % 3 == 2 && !rig.merges.isEmpty()) {
          rig.merges.remove(0).run();
        } else if (round % 13 == 12) {
          rig.start();
        }
        if (!connected) {
          MirrorRig.assertRows(rig.table(), rig.volt.rows());
        }
      }
      rig.settle();

      assertThat(rig.table().protocol()).isEqualTo(vectors ? List.of(3, 7) : List.of(1, 2));
      assertThat(rig.table().files().size()).isLessThan(12);
      if (connected) {
        rig.checkClaims();
        assertThat(rig.status().describe()).contains("whole transactions");
      } else {
        assertThat(rig.status().describe()).contains("transactions may show in part");
      }
    }
  }

  @Test
  void aFullMergeKeepsWhatRoundsChangedWhileItRan() throws IOException {
    try (MirrorRig rig = new MirrorRig(root, false, true).start()) {
      upsert(rig, 0, 1000, 1);
      upsert(rig, 0, 300, 2);
      assertThat(rig.merges).hasSize(1);
      upsert(rig, 250, 900, 3);
      rig.volt.delete(999);
      rig.merges.remove(0).run();
      rig.step();

      assertThat(rig.table().files())
          .as("the merged file, and those of the rounds since")
          .hasSize(2);
      rig.settle();
      upsert(rig, 0, 1000, 4);
      rig.settle();
    }
  }

  @Test
  void aFullMergeAfterAColumnWasAddedKeepsEachValueInItsColumn() throws IOException {
    try (MirrorRig rig = new MirrorRig(root, true, true).start()) {
      upsert(rig, 0, 1000, 1);
      rig.settle();
      rig.volt.addColumn("extra", 7);
      rig.settle();
      upsert(rig, 0, 300, 2);
      assertThat(rig.merges).hasSize(1);
      rig.merges.remove(0).run();
      rig.settle();

      assertThat(rig.table().files()).hasSize(1);
      Path newest = rig.directory.resolve("_delta_log/%020d.json".formatted(rig.table().version()));
      assertThat(Files.readString(newest)).doesNotContain("metaData");
    }
  }

  @Test
  void rewritesOnlyTheFilesThatChanged() throws IOException {
    try (MirrorRig rig = new MirrorRig(root, false, false).start()) {
      upsert(rig, 0, MirrorFile.MAX_ROWS + 70_000, 1);
      List<String> before = paths(rig);
      upsert(rig, 5, 6, 2);

      assertThat(before).hasSize(2);
      assertThat(paths(rig)).hasSize(2).filteredOn(before::contains).hasSize(1);
      assertThat(rig.table().count()).isEqualTo(MirrorFile.MAX_ROWS + 70_000);
    }
  }

  @Test
  void aKeyThatMovedIsNotDeletedByTheLateEndOfItsOldPartition() throws IOException {
    try (MirrorRig rig = new MirrorRig(root, false, false).start()) {
      rig.volt.export(0, 1, List.of(7L, 1L));
      rig.volt.export(0, 2, List.of(7L, 1L));
      List<Block> late = rig.volt.takeExported();
      rig.volt.upsert(7, 2);
      rig.step();
      TestLake.send(rig.lake, late.get(0).select(BitSet.valueOf(new long[] {1})));
      rig.step();
      MirrorRig.assertRows(rig.table(), rig.volt.rows());
      TestLake.send(rig.lake, late.get(0));
      rig.settle();
    }
  }

  @Test
  void aRowThatMigratedOutLeavesTheMirrorAndStaysInTheStreamsTable() throws IOException {
    try (MirrorRig rig = new MirrorRig(root, false, false).start()) {
      upsert(rig, 0, 2, 1);
      rig.volt.export(1, 5, List.of(1L, 1L));
      rig.step();

      assertThat(rig.table().longs("id")).containsExactly(0L);
      assertThat(rig.lakes.ids()).containsExactly(0L, 1L, 1L);
    }
  }

  @Test
  void waitsAtAHoleThatMayStillBeFilled() throws IOException {
    try (MirrorRig rig = new MirrorRig(root, false, false).start()) {
      upsert(rig, 0, 1, 1);
      rig.volt.upsert(0, 2);
      Block delayed = rig.volt.takeExported().get(0);
      rig.volt.upsert(0, 3);
      Lake.await(
          rig.lake.submit(
              new Batch(TestLake.STREAM, rig.volt.takeExported(), Map.of(), Batch.INCOMPLETE)));
      rig.step();
      assertThat(rig.table().longs("amount")).containsExactly(1L);
      assertThat(rig.status().inStep()).isTrue();

      TestLake.send(rig.lake, delayed);
      rig.settle();
    }
  }

  @Test
  void withNoConnectionAGapShowsUntilItsRowsArrive() throws IOException {
    try (MirrorRig rig = new MirrorRig(root, false, false).start()) {
      upsert(rig, 0, 1, 1);
      rig.volt.upsert(3, 1);
      Block lost = rig.volt.takeExported().get(0);
      upsert(rig, 6, 7, 1);
      assertThat(rig.table().longs("id")).containsExactly(0L, 6L);
      assertThat(rig.status().describe()).contains("out of step", "never arrived");

      TestLake.send(rig.lake, lost);
      rig.settle();
    }
  }

  @Test
  void withNoConnectionARecoveryDropsTheRolledBackRowsAndShows() throws IOException {
    try (MirrorRig rig = new MirrorRig(root, false, true).start()) {
      upsert(rig, 0, 30, 1);
      Runnable recover = rig.volt.snapshot();
      upsert(rig, 20, 60, 2);
      recover.run();
      upsert(rig, 0, 6, 3);

      MirrorRig.assertRows(rig.table(), rig.volt.rows());
      assertThat(rig.status().describe()).contains("out of step", "recovered");
    }
  }

  @Test
  void withNoConnectionValuesThatAMigrationSetAsideShow() throws IOException {
    try (MirrorRig rig = new MirrorRig(root, false, false).start()) {
      upsert(rig, 0, 3, 1);
      new Migration(rig.lake.table(TestLake.STREAM), new Column("amount", ColumnType.VARCHAR))
          .run();
      rig.step();

      assertThat(rig.table().longs("id")).containsExactly(0L, 1L, 2L);
      assertThat(rig.status().describe()).contains("out of step", "columns");
    }
  }

  @Test
  void anEarlierOwnerCannotCommitToTheMirror() throws IOException {
    try (MirrorRig rig = new MirrorRig(root, false, false).start()) {
      upsert(rig, 0, 5, 1);
      rig.volt.upsert(9, 1);
      rig.deliver();
      Lake.await(rig.lakes.owner(9).progress(TestLake.STREAM + "$mirror"));

      assertThatThrownBy(rig.mirror::step).hasMessageContaining("another writer has claimed");
      assertThat(rig.table().count()).isEqualTo(5);
    }
  }

  @Test
  void mirrorsWithOneIntervalChooseTheSameCuts() {
    List<CutFeed.Goal> cuts = new ArrayList<>();
    for (long second = 7; second <= 23; second += 2) {
      cuts.add(new CutFeed.Goal(second, new Position(Map.of(), 1, second * 1_000_000)));
    }
    Goals goals = new Goals(cuts, true);
    Duration interval = Duration.ofSeconds(10);

    assertThat(goals.forRound(interval, null)).contains(cuts.get(7));
    assertThat(goals.forRound(interval, cuts.get(2))).contains(cuts.get(7));
    assertThat(goals.forRound(interval, cuts.get(7))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "CREATE TABLE t EXPORT TO TARGET lake ON INSERT, UPDATE, DELETE (a INT) || no primary key. Set stream.t.view.key",
        "CREATE TABLE t EXPORT TO TARGET lake ON INSERT, UPDATE_NEW (a INT PRIMARY KEY) || does not export update_old, delete. Export it ON INSERT, UPDATE, DELETE",
        "CREATE TABLE t MIGRATE TO TARGET lake (a INT PRIMARY KEY) || it migrates its rows",
        "CREATE STREAM t EXPORT TO TARGET lake (a INT) || it is a stream",
        "CREATE TABLE t EXPORT TO TARGET lake ON INSERT, UPDATE, DELETE (a INT PRIMARY KEY) | a | columns.exclude leaves out a",
        "CREATE TABLE other (a INT) || its key is not known"
      })
  void aTableThatCannotBeMirroredIsRefusedWithTheFix(String ddl, String excluded, String message)
      throws IOException {
    Path script = Files.writeString(root.resolve("schema.sql"), ddl + ";");
    Settings settings =
        new Settings(
            Map.of(
                "schema.ddl",
                script.toString(),
                "columns.exclude",
                excluded == null ? "" : excluded));

    assertThatThrownBy(
            () -> MirroredTable.keyOf("t", settings, SchemaHistory.load(settings).latest("t")))
        .hasMessageContaining(message);
  }

  private static void upsert(MirrorRig rig, long from, long to, long amount) throws IOException {
    for (long id = from; id < to; id++) {
      rig.volt.upsert(id, amount);
    }
    rig.step();
  }

  private static List<String> paths(MirrorRig rig) {
    return rig.table().files().stream().map(file -> file.path()).toList();
  }
}
