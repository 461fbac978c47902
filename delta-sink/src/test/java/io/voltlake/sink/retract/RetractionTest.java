package io.voltlake.sink.retract;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.table.DeltaTable;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.maintenance.Compaction;
import io.voltlake.sink.maintenance.OpenTable;
import io.voltlake.sink.retract.ModelDatabase.Change;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RetractionTest {
  private static final Schema SCHEMA =
      Schema.ofStream(List.of(new Column("val", ColumnType.INTEGER)));

  /** What happens before or after one of a move's steps. */
  private interface Interruption {
    void strike() throws IOException;
  }

  @TempDir Path directory;
  private final ModelDatabase database = new ModelDatabase(new Random(6)).live(2);
  private int lakes;
  private Path lakeDirectory;

  @BeforeEach
  void moveOn() {
    database.touchEveryPartition();
    assertThat(rolledBack()).hasSizeGreaterThan(10);
  }

  @Test
  void movesExactlyTheRolledBackRowsAndOnlyWhenAsked() throws Exception {
    try (Lake lake = loadedLake()) {
      long version = DeltaTable.open(lakeDirectory.resolve("t")).version();
      Retraction retraction = plan(lake);
      assertThat(retraction.rows()).isEqualTo(rolledBack().size());
      assertThat(DeltaTable.open(lakeDirectory.resolve("t")).version()).isEqualTo(version);

      retraction.carryOut();

      assertRetracted();
      assertThat(DeltaTable.open(lakeDirectory.resolve("t")).version()).isEqualTo(version + 1);
      assertThat(plan(lake).rows()).isZero();
      assertThat(lake.status("t").orElseThrow().gaps()).isEmpty();
    }
  }

  @Test
  void aRetractedRowThatIsDeliveredAgainStaysRetracted() throws Exception {
    try (Lake daemon = loadedLake();
        Lake command = Lake.guest(settings())) {
      plan(command).carryOut();

      assertThat(send(daemon, database.exported()).stored()).isZero();
      assertRetracted();
    }
  }

  @Test
  void aRerunFinishesAfterACrashAtAnyStep() throws Exception {
    int crashes = 0;
    while (!moveWith(
        crashes,
        () -> {
          throw new InterruptedIOException("crash");
        })) {
      try (Lake restarted = Lake.guest(settings())) {
        assertThat(values("t").size()).isIn(database.exported().size(), database.lineage().size());
        plan(restarted).carryOut();
      }
      assertRetracted();
      crashes++;
    }
    assertThat(crashes).isGreaterThan(6);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 6, 8})
  void outlastsACompactionAndKeepsRowsThatArriveMeanwhile(int step) throws Exception {
    int before = database.lineage().size();
    moveWith(
        step,
        () -> {
          try (Lake daemon = Lake.guest(settings())) {
            database.work(5);
            send(daemon, database.exported());
            assertThat(new Compaction(daemon.table("t"), () -> false).mergeAll().written())
                .isPositive();
          }
        });

    assertThat(database.lineage()).hasSizeGreaterThan(before);
    assertRetracted();
  }

  /** Runs a move on a new lake, interrupted at one step. False if that made it fail. */
  private boolean moveWith(int step, Interruption interruption) throws IOException {
    try (Lake lake = loadedLake()) {
      OpenTable table = lake.table("t");
      StoredIdentities rows = new StoredIdentities(table.files(), table.refresh().files().values());
      Plan plan = new Planner(rows, Evidence.NONE, SortedScan.WINDOW).plan();
      AtomicInteger steps = new AtomicInteger();
      Interruption counted =
          () -> {
            if (steps.getAndIncrement() == step) {
              interruption.strike();
            }
          };
      new Move(interrupted(table, counted), lake, "t$retracted", plan).run();
      return true;
    } catch (InterruptedIOException crash) {
      return false;
    }
  }

  /** Every step of a move is a turn, or lies between two. */
  private static OpenTable interrupted(OpenTable table, Interruption interruption) {
    return new OpenTable() {
      @Override
      public Settings settings() {
        return table.settings();
      }

      @Override
      public ObjectStore store() {
        return table.store();
      }

      @Override
      public DataFiles files() {
        return table.files();
      }

      @Override
      public InstantSource clock() {
        return table.clock();
      }

      @Override
      public <T> T inTurn(Turn<T> turn) throws IOException {
        interruption.strike();
        T result = table.inTurn(turn);
        interruption.strike();
        return result;
      }
    };
  }

  private Lake loadedLake() throws IOException {
    lakeDirectory = directory.resolve("lake" + lakes++);
    Lake lake = Lake.guest(settings());
    List<Change> rows = new ArrayList<>(database.exported());
    rows.sort(Comparator.comparingLong(Change::micros));
    for (int part = 0; part < 3; part++) {
      send(lake, rows.subList(part * rows.size() / 3, (part + 1) * rows.size() / 3));
    }
    return lake;
  }

  private Settings settings() {
    return new Settings(Map.of("lake.uri", lakeDirectory.toString()));
  }

  private static Retraction plan(Lake lake) throws IOException, InterruptedException {
    return Retraction.of(lake, "T", () -> Evidence.NONE);
  }

  private static Receipt send(Lake lake, List<Change> rows) throws IOException {
    BlockBuilder block = new BlockBuilder(SCHEMA);
    for (Change row : rows) {
      long[] values = {
        0, row.micros(), row.sequence(), row.partition(), 0, row.operation(), row.val()
      };
      for (int column = 0; column < values.length; column++) {
        block.column(column).addLong(values[column]);
      }
      block.endRow();
    }
    return Lake.await(lake.submit(Batch.inOrder("t", block.build())));
  }

  private List<Change> rolledBack() {
    List<Change> rows = new ArrayList<>(database.exported());
    rows.removeAll(database.lineage());
    return rows;
  }

  private void assertRetracted() {
    assertThat(values("t")).containsExactlyInAnyOrderElementsOf(values(database.lineage()));
    assertThat(values("t_retracted")).containsExactlyInAnyOrderElementsOf(values(rolledBack()));
  }

  private List<String> values(String table) {
    return DeltaTable.rowsOf(lakeDirectory.resolve(table)).stream()
        .map(
            row ->
                row.get("volt_partition_id")
                    + "/"
                    + row.get("volt_export_sequence_number")
                    + "="
                    + row.get("val"))
        .toList();
  }

  private static List<String> values(List<Change> rows) {
    return rows.stream()
        .map(row -> row.partition() + "/" + row.sequence() + "=" + row.val())
        .toList();
  }
}
