package io.voltlake.sink.delta;

import static io.voltlake.sink.lake.TestLake.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.connector.row.Block;
import io.voltlake.sink.commit.Change;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.DeletionVector;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.commit.Outcome;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.commit.Slots;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.lake.OnDisk;
import io.voltlake.sink.parquet.Compression;
import io.voltlake.sink.parquet.ParquetFiles;
import io.voltlake.sink.storage.DiskStore;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Delta Kernel reads back what we write. Row {@code n} of the first file has the id n + 1. */
class DeletionVectorTest extends OnDisk {
  private static final long CREATED = 1_800_000_000_123L;

  private ObjectStore store;
  private DataFiles files;
  private DeltaTableLog log;
  private TableDefinition table;

  @BeforeEach
  void open() {
    store = new DiskStore(lakes.directory());
    files = new ParquetFiles(store, Compression.NONE);
    log = new DeltaTableLog(store, InstantSource.system());
    define(Rows.sequence(1, 1, 0), true);
  }

  private void define(Block rows, boolean vectors) {
    table =
        new TableDefinition(
            rows.schema(),
            List.of(),
            List.of(),
            Map.of(TableDefinition.FORMAT, "2", "delta.enableDeletionVectors", "" + vectors));
  }

  private NewFile write(Block rows) throws IOException {
    try (DataFiles.Writer writer = files.create(table, null, CREATED)) {
      writer.write(rows);
      return writer.finish();
    }
  }

  private Outcome commit(List<NewFile> added, List<DataFile> removed, Map<String, BitSet> marked)
      throws IOException {
    return log.commit(
        new Change(
            Change.Purpose.MIRROR,
            table,
            added,
            removed,
            Map.of(Slots.EPOCH, 0L),
            files.writeDeletionVectors(marked, CREATED)));
  }

  private String start(int rows) throws IOException {
    commit(List.of(), List.of(), Map.of());
    NewFile file = write(Rows.sequence(1, rows, Rows.START));
    commit(List.of(file), List.of(), Map.of());
    return file.path();
  }

  private void mark(String path, int... rows) throws IOException {
    assertThat(commit(List.of(), List.of(), Map.of(path, bits(rows))))
        .isInstanceOf(Outcome.Committed.class);
  }

  private static BitSet bits(int... rows) {
    return IntStream.of(rows).collect(BitSet::new, BitSet::set, BitSet::or);
  }

  private DataFile live(String path) throws IOException {
    return log.state().orElseThrow().files().get(path);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void marksRowsInANewTableAndInOneThatItUpgrades(boolean fromTheStart) throws IOException {
    define(Rows.sequence(1, 1, 0), fromTheStart);
    String path = start(5);
    assertThat(lakes.table().protocol()).isEqualTo(fromTheStart ? List.of(3, 7) : List.of(1, 2));

    define(Rows.sequence(1, 1, 0), true);
    mark(path, 0);
    mark(path, 0, 3);

    assertThat(lakes.ids()).containsExactly(2L, 3L, 5L);
    assertThat(lakes.table().protocol()).containsExactly(3, 7);
    assertThat(Files.readString(lakes.logFile(3, "json")).replace("\\", ""))
        .containsOnlyOnce("\"tightBounds\"")
        .contains("\"tightBounds\":false", "\"numRecords\":5", "\"minValues\"");
  }

  @Test
  void marksANewFileAndAnOldOneFromOneObject() throws IOException {
    String old = start(70_000);
    NewFile added = write(Rows.sequence(70_001, 70_003, Rows.START));
    BitSet most = new BitSet();
    most.set(1, 69_999);

    commit(List.of(added), List.of(), Map.of(old, most, added.path(), bits(1)));

    assertThat(lakes.ids()).containsExactly(1L, 70_000L, 70_001L, 70_003L);
    assertThat(files.readDeletionVector(live(old))).isEqualTo(most);
    assertThat(files.readDeletionVector(live(added.path()))).isEqualTo(bits(1));
    assertThat(live(old).deletionVector().key())
        .isEqualTo(live(added.path()).deletionVector().key());
    assertThat(live(old).deletionVector().createdMillis()).hasValue(CREATED);
  }

  @Test
  void keepsVectorsAndTheirTombstonesThroughCheckpoints() throws IOException {
    String path = start(5);
    mark(path, 0);
    String replaced = live(path).deletionVector().key().orElseThrow();
    log.adopt(log.segment().writeCheckpoint(store, 0));
    mark(path, 0, 1);
    log.segment().writeCheckpoint(store, 0);
    for (int version = 0; version < 3; version++) {
      Files.delete(lakes.logFile(version, "json"));
    }
    log.reload();

    assertThat(lakes.ids()).isEqualTo(range(3, 5));
    String current = live(path).deletionVector().key().orElseThrow();
    assertThat(inUseSince(0)).containsOnly(path, replaced, current);
    assertThat(inUseSince(Long.MAX_VALUE)).containsOnly(path, current);
    commit(List.of(), List.of(live(path)), Map.of());
    assertThat(lakes.ids()).isEmpty();
    assertThat(log.state().orElseThrow().files()).isEmpty();
  }

  private Set<String> inUseSince(long millis) throws IOException {
    Set<String> keys = new HashSet<>();
    log.segment().filesInUseSince(store, millis, keys::add);
    return keys;
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void dropsAndRetypesColumnsWhenEveryFileIsReplaced(boolean vectors) throws IOException {
    Block before = new Rows("id BIGINT", "gone INTEGER").add(1, 1, 1).build();
    define(before, vectors);
    String path = start(1);
    Block after = new Rows("id VARCHAR").add(1, "one").build();
    define(after, vectors);

    commit(List.of(write(after)), List.of(live(path)), Map.of());

    assertThat(lakes.table().columns()).doesNotContain("gone");
    assertThat(lakes.column("id")).containsExactly("one");
  }

  @Test
  void namesADamagedVector() throws IOException {
    String path = start(5);
    mark(path, 2);
    DeletionVector vector = live(path).deletionVector();
    Path file = lakes.directory().resolve(vector.key().orElseThrow());
    byte[] bytes = Files.readAllBytes(file);
    bytes[vector.sizeInBytes() + 3] ^= 1;
    Files.write(file, bytes);

    assertThatThrownBy(() -> files.readDeletionVector(live(path)))
        .hasMessageContainingAll(file.toString(), "checksum");
  }
}
