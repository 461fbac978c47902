package io.voltlake.sink.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.table.DeltaTable;
import io.voltlake.connector.row.Block;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.lake.TestLake;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A model table, a real lake, and a mirror that a test steps by hand. */
final class MirrorRig implements AutoCloseable {
  private static final String NAME = TestLake.STREAM;

  final ModelTable volt = new ModelTable(NAME);
  final TestLake lakes;
  final List<Runnable> merges = new ArrayList<>();
  final Path directory;
  private final boolean connected;
  private long epoch;
  Lake lake;
  Mirror mirror;

  MirrorRig(Path root, boolean connected, boolean deletionVectors) {
    this.connected = connected;
    this.directory = root.resolve(NAME + "_mirror");
    this.lakes =
        new TestLake(root)
            .set("mirror", "true")
            .set("mirror.interval", "0s")
            .set("sync.rate", "0")
            .set("mirror.deletion.vectors", Boolean.toString(deletionVectors))
            .set("volt.servers", connected ? "127.0.0.1:1" : "");
  }

  /** Starts a new owner, which knows only what the lake holds. */
  MirrorRig start() throws IOException {
    if (mirror != null) {
      mirror.close();
      lake.close();
    }
    lake = lakes.owner(++epoch);
    mirror =
        new Mirror(NAME, lake.table(NAME), lake.table(NAME + "$mirror"), environment(connected));
    return this;
  }

  private Mirror.Environment environment(boolean withDatabase) {
    return new Mirror.Environment(
        withDatabase ? Optional.of(volt) : Optional.empty(), volt, volt, merges::add);
  }

  SyncRun command(SyncRun.Listener listener) throws IOException {
    Lake guest = lakes.guest();
    return new SyncRun(
        NAME, guest.table(NAME), guest.table(NAME + "$mirror"), environment(true), listener);
  }

  void deliver() throws IOException {
    for (Block block : volt.takeExported()) {
      TestLake.send(lake, block);
    }
  }

  /** Stores what was exported, publishes a cut, and lets the mirror take one step. */
  void step() throws IOException {
    deliver();
    volt.cut();
    mirror.step();
  }

  /** Steps until the mirror is in step, and checks that it then equals the table. */
  void settle() throws IOException {
    step();
    step();
    for (int steps = 0; !status().inStep(); steps++) {
      assertThat(steps).as("steps, with the mirror %s", status().describe()).isLessThan(100);
      step();
    }
    step();
    assertRows(table(), volt.rows());
  }

  MirrorStatus status() {
    return mirror.status().orElseThrow();
  }

  DeltaTable table() {
    return DeltaTable.open(directory);
  }

  /** Every version that was named for a cut is the table at that cut. */
  void checkClaims() {
    assertThat(volt.claims()).isNotEmpty();
    volt.claims().stream()
        .distinct()
        .forEach(claim -> assertRows(table().location().asOf(claim.getKey()), claim.getValue()));
  }

  static void assertRows(DeltaTable mirror, Set<Map<String, Object>> expected) {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Map<String, Object> row : mirror.rows()) {
      Map<String, Object> own = new HashMap<>(row);
      own.keySet().removeIf(column -> column.startsWith("volt_"));
      rows.add(own);
    }
    assertThat(rows.stream().filter(row -> !expected.contains(row)).limit(5))
        .as("wrong rows in version %d", mirror.version())
        .isEmpty();
    assertThat(List.of(rows.size(), new HashSet<>(rows).size()))
        .as("rows, and distinct rows, in version %d", mirror.version())
        .containsOnly(expected.size());
  }

  @Override
  public void close() throws IOException {
    mirror.close();
    lakes.close();
  }
}
