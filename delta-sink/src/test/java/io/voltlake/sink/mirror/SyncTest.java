package io.voltlake.sink.mirror;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.voltlake.check.table.DeltaTable;
import io.voltlake.connector.row.Block;
import io.voltlake.sink.lake.TestLake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Loading and repairing a mirror from its table. */
class SyncTest {
  private static final int ROWS = 500;

  @TempDir Path root;
  private MirrorRig rig;

  private void start(boolean connected, boolean vectors) throws IOException {
    rig = new MirrorRig(root, connected, vectors).start();
    for (long id = 0; id < ROWS; id++) {
      rig.volt.load(id, id);
    }
  }

  @AfterEach
  void stop() throws IOException {
    rig.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void loadsOldRowsInOneCommitWhileTheTableChanges(boolean vectors) throws IOException {
    start(true, vectors);
    Random random = new Random(1);
    for (rig.step(); !rig.status().inStep(); rig.step()) {
      assertThat(rig.table().count())
          .as("readers see none of a load, or all")
          .matches(rows -> rows == 0 || rows > ROWS / 2);
      for (int change = 0; change < 20; change++) {
        rig.volt.upsert(random.nextInt(ROWS + 50), random.nextLong());
        rig.volt.delete(random.nextInt(ROWS));
      }
    }
    rig.settle();

    rig.checkClaims();
    assertThat(rig.directory.resolve("_voltlake/sync")).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({
    "gap, never arrived",
    "recovery, recovered",
    "resize, partitions changed",
    "default, columns or key changed",
    "drop, columns or key changed",
    "stranger, another engine"
  })
  void healsItselfAndClaimsNoDoubtfulVersion(String event, String cause) throws IOException {
    start(true, event.length() % 2 == 0);
    rig.settle();
    Runnable recover = rig.volt.snapshot();
    rig.volt.upsert(1, -1);
    rig.volt.delete(2);
    rig.settle();

    switch (event) {
      case "gap" -> {
        rig.volt.delete(3);
        rig.volt.upsert(4, -4);
        rig.volt.takeExported();
      }
      case "recovery" -> recover.run();
      case "resize" -> rig.volt.addPartition();
      case "default" -> rig.volt.addColumn("fee", 5);
      case "drop" -> rig.volt.dropLastColumn();
      default -> removeFileAsStranger();
    }
    rig.volt.upsert(7, -7);
    rig.step();
    rig.step();
    assertThat(rig.status().describe()).contains("out of step", cause);
    assertThat(rig.status().asOf()).isEmpty();

    rig.settle();
    rig.volt.upsert(10, -10);
    rig.settle();
    rig.checkClaims();
  }

  @ParameterizedTest
  @CsvSource({"0, true", "5000, true", "9000000, false"})
  void neverTakesARowThatACutOffNodeInvented(long lead, boolean inventedComesFirst)
      throws IOException {
    start(true, false);
    rig.settle();
    rig.volt.upsert(0, -1);
    rig.volt.invent(9000, lead);
    List<Block> invented = rig.volt.takeExported();
    rig.volt.upsert(3, -3);
    List<Block> real = rig.volt.takeExported();

    for (Block block : inventedComesFirst ? invented : real) {
      TestLake.send(rig.lake, block);
    }
    for (Block block : inventedComesFirst ? real : invented) {
      TestLake.send(rig.lake, block);
    }

    rig.settle();
    rig.checkClaims();
  }

  private void removeFileAsStranger() throws IOException {
    DeltaTable table = rig.table();
    String path =
        table.files().stream()
            .min(Comparator.comparingLong(file -> file.size()))
            .orElseThrow()
            .path();
    Files.writeString(
        rig.directory.resolve("_delta_log/%020d.json".formatted(table.version() + 1)),
        "{\"remove\":{\"path\":\"%s\",\"deletionTimestamp\":1,\"dataChange\":true}}\n"
            .formatted(path));
  }

  @Test
  void startsAgainIfTheDatabaseIsRecoveredOrLosesRowsMeanwhile() throws IOException {
    start(true, false);
    Runnable recover = rig.volt.snapshot();
    rig.volt.upsert(0, -1);
    for (int step = 0; step < 3; step++) {
      rig.step();
    }
    recover.run();
    while (rig.volt.rowsPaged() < ROWS + 50) {
      rig.step();
    }
    rig.volt.upsert(1, -1);
    rig.volt.takeExported();

    rig.settle();
    assertThat(rig.volt.rowsPaged()).isEqualTo(3 * ROWS);
    rig.checkClaims();
  }

  @Test
  void goesOnAfterACrashFromThePagesThatItHadStaged() throws IOException {
    start(true, false);
    int rows = 400_000;
    for (long id = ROWS; id < rows; id++) {
      rig.volt.load(id, 0);
    }
    while (rig.volt.rowsPaged() < rows * 0.9) {
      rig.mirror.step();
    }
    rig.start();
    rig.mirror.step();
    for (rig.volt.cut(); !rig.status().inStep(); ) {
      rig.mirror.step();
    }

    assertThat(rig.table().count()).isEqualTo(rows);
    assertThat(rig.volt.rowsPaged()).isBetween((long) rows, rows * 3L / 2);
  }

  @Test
  void theCommandReportsOnlyRealRepairsAndADryRunChangesNothing() throws IOException {
    start(true, true);
    rig.settle();
    // Changes that no export tells of, and one that the mirror has simply not applied yet.
    rig.volt.load(ROWS, 0);
    rig.volt.load(ROWS + 1, 0);
    rig.volt.load(5, -5);
    rig.volt.export(0, 1, List.of(9000L, 0L));
    rig.step();
    rig.volt.upsert(6, -6);
    rig.deliver();
    long version = rig.table().version();

    try (SyncRun command = rig.command((rows, waiting) -> {})) {
      assertThat(command.compare()).isEqualTo(new Repairs(2, 1, 1));
      assertThat(rig.table().version()).isEqualTo(version);
      assertThat(command.repair()).isEqualTo(new Repairs(2, 1, 1));
      MirrorRig.assertRows(rig.table(), rig.volt.rows());
      assertThat(command.repair()).isEqualTo(new Repairs(0, 0, 0));
    }
    rig.volt.upsert(8, -8);
    rig.settle();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theCommandWorksWhileTheOwnerGoesOnWithItsRounds(boolean connected) throws IOException {
    start(connected, false);
    rig.volt.upsert(0, -1);
    rig.step();
    Random random = new Random(2);

    try (SyncRun command =
        rig.command(
            (rows, waiting) -> {
              rig.volt.upsert(random.nextInt(ROWS), random.nextLong());
              assertThatCode(rig::step).doesNotThrowAnyException();
            })) {
      command.repair();
    }

    assertThat(rig.table().count()).isEqualTo(ROWS);
    rig.volt.upsert(1, -1);
    rig.settle();
  }
}
