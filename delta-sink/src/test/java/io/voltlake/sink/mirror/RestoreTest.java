package io.voltlake.sink.mirror;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import io.voltlake.sink.lake.TestLake;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A mirror whose stream's table and cuts still tell of a database that has since been replaced. */
class RestoreTest {
  private static final String MIRROR = Mirror.tableOf(TestLake.STREAM);

  @TempDir Path root;
  private MirrorRig rig;

  private void start(String cutInterval) throws IOException {
    rig = new MirrorRig(root, true, false);
    rig.lakes.set("cut.interval", cutInterval);
    rig.start().settle();
    upsert(30, 1);
  }

  @AfterEach
  void stop() throws IOException {
    rig.close();
  }

  private void upsert(long rows, long amount) throws IOException {
    for (long id = 0; id < rows; id++) {
      rig.volt.upsert(id, amount);
    }
    rig.settle();
  }

  private void assertNeedsNoMoreSyncs() throws IOException {
    rig.settle();
    long paged = rig.volt.rowsPaged();
    for (int step = 0; step < 4; step++) {
      rig.step();
      assertThat(rig.status().inStep()).as(rig.status().describe()).isTrue();
    }
    assertThat(rig.volt.rowsPaged()).isEqualTo(paged);
    MirrorRig.assertRows(rig.table(), rig.volt.rows());
  }

  @ParameterizedTest
  @ValueSource(strings = {"10s", "0s"})
  void followsATableThatWasRestoredIntoFewerPartitions(String cutInterval) throws IOException {
    start(cutInterval);

    rig.volt.restoreIntoFewerPartitions();
    assertNeedsNoMoreSyncs();
    rig.volt.delete(5);

    assertNeedsNoMoreSyncs();
  }

  @Test
  void withoutCutsIgnoresRolledBackRowsWhoseNumbersAreNotUsedAgainYet() throws IOException {
    start("0s");
    Runnable recover = rig.volt.snapshot();
    upsert(30, 2);

    recover.run();

    assertNeedsNoMoreSyncs();
  }

  @ParameterizedTest
  @ValueSource(strings = {"10s", "0s"})
  void takesNoRowOfADroppedTableIntoItsSuccessor(String cutInterval) throws IOException {
    start(cutInterval);
    long version = rig.table().version();

    // No new cut is published meanwhile.
    rig.volt.createAgain();
    rig.start();
    for (int step = 0; step < 8; step++) {
      rig.mirror.step();
      MirrorStatus stored = MirrorStatus.of(rig.lake.status(MIRROR).orElseThrow());
      assertThat(stored.inStep() ? rig.table().count() : 0).as("rows said to be in step").isZero();
    }

    assertThat(rig.table().version()).isGreaterThan(version);
    assertNeedsNoMoreSyncs();
    upsert(6, 2);
  }

  @Test
  void loadsAMirrorAgainOnceItsDeletionIsAccepted() throws IOException {
    start("10s");

    MoreFiles.deleteRecursively(rig.directory);
    rig.volt.upsert(1, 2);
    assertThatThrownBy(rig::step).isInstanceOf(IOException.class);
    assertThatThrownBy(rig::step).hasMessageContaining("voltlake accept orders");
    rig.lakes.guest().accept(MIRROR);

    assertNeedsNoMoreSyncs();
  }

  @Test
  void syncsATableThatDidNotExportItsDeletesForATime() throws IOException {
    start("10s");

    rig.volt.exportDeletes(false);
    rig.volt.delete(5);
    assertThatThrownBy(rig::step).hasMessageContaining("does not export delete");
    rig.volt.exportDeletes(true);

    assertNeedsNoMoreSyncs();
    rig.checkClaims();
  }
}
