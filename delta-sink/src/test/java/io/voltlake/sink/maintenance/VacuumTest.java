package io.voltlake.sink.maintenance;

import static io.voltlake.sink.lake.TestLake.STREAM;
import static io.voltlake.sink.lake.TestLake.range;
import static io.voltlake.sink.lake.TestLake.sendSingly;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DeletionVector;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.lake.OnDisk;
import io.voltlake.sink.lake.WatchedStore;
import io.voltlake.sink.storage.DiskStore;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VacuumTest extends OnDisk {
  private static final String PARTITION = "volt_export_date=2026-01-01";

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private volatile boolean full;
  private volatile Duration ahead = Duration.ZERO;
  private Lake lake;
  private Vacuum vacuum;

  /** Leaves one live file, and the 20 that it replaced. */
  @BeforeEach
  void fillAndCompact() throws IOException {
    lake = lakes.owner(1, WatchedStore.of(new DiskStore(root), this::watch));
    sendSingly(lake, 1, 20);
    OpenTable table = lake.table(STREAM);
    new Compaction(table, () -> false).mergeAll();
    InstantSource clock = () -> Instant.now().plus(ahead);
    vacuum = new Vacuum(withClock(table, clock), () -> false);
  }

  /** The store is full until something is deleted. */
  private void watch(String method, String key) throws IOException {
    requests.add(method);
    if (method.startsWith("delete")) {
      full = false;
    } else if (full && (method.startsWith("put") || method.equals("upload"))) {
      throw new IOException("No space left on device");
    }
  }

  private static OpenTable withClock(OpenTable table, InstantSource clock) {
    return (OpenTable)
        Proxy.newProxyInstance(
            OpenTable.class.getClassLoader(),
            new Class<?>[] {OpenTable.class},
            (proxy, method, arguments) -> {
              try {
                return method.getName().equals("clock") ? clock : method.invoke(table, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  private Path file(String key, Duration age) throws IOException {
    Path file = lakes.directory().resolve(key);
    Files.createDirectories(file.getParent());
    return Files.setLastModifiedTime(
        Files.writeString(file, "x"), FileTime.from(Instant.now().minus(age)));
  }

  private List<Path> filesInPartition() throws IOException {
    try (Stream<Path> files = Files.list(lakes.directory().resolve(PARTITION))) {
      return files.toList();
    }
  }

  private void addOldPartitions(int count) throws IOException {
    for (int day = 0; day < count; day++) {
      Files.createDirectory(
          lakes.directory().resolve("volt_export_date=" + LocalDate.ofEpochDay(day)));
    }
  }

  @Test
  void givesAnotherEnginesUncommittedFilesAWeek() throws IOException {
    Path running = file(PARTITION + "/part-1.parquet", Duration.ofDays(6));
    Path abandoned = file(PARTITION + "/part-2.parquet", Duration.ofDays(8));

    vacuum.run(false);

    assertThat(running).exists();
    assertThat(abandoned).doesNotExist();
  }

  @Test
  void deletesAFileOfVectorsOnceNoVersionThatIsKeptNeedsIt() throws IOException {
    OpenTable table = lake.table(STREAM);
    DataFile file = table.snapshot().files().values().iterator().next();
    Map<String, BitSet> rows = Map.of(file.path(), new BitSet());
    DeletionVector orphan = table.files().writeDeletionVectors(rows, 1000).get(file.path());
    DeletionVector used = table.files().writeDeletionVectors(rows, 1000).get(file.path());
    lakes.commitAsStranger(
        "{\"remove\":{\"path\":\"gone\",\"deletionTimestamp\":%d,\"deletionVector\":%s}}"
            .formatted(System.currentTimeMillis(), new ObjectMapper().writeValueAsString(used)));

    assertThat(vacuum.run(false).files()).containsExactly(orphan.key().orElseThrow());
    ahead = Duration.ofHours(7);
    assertThat(vacuum.run(false).files()).contains(used.key().orElseThrow());
  }

  @Test
  void makesRoomForItsOwnCommitOnAFullStore() throws IOException {
    file(PARTITION + "/volt-1000-0123456789abcdef.parquet", Duration.ZERO);
    ahead = Duration.ofHours(7);
    full = true;

    assertThat(vacuum.run(false).files()).hasSize(21);
    assertThat(filesInPartition()).hasSize(1);
    assertThat(lakes.ids()).isEqualTo(range(1, 20));
  }

  @Test
  void withoutACommitDeletesWhatTheLogRemovedButNoOrphan() throws IOException {
    Path orphan = file(PARTITION + "/volt-1000-0123456789abcdef.parquet", Duration.ZERO);
    // This checkpoint has already forgotten the tombstones.
    OpenTable table = lake.table(STREAM);
    table.inTurn(
        (committer, log) -> {
          log.adopt(log.segment().writeCheckpoint(table.store(), Long.MAX_VALUE));
          return log;
        });
    ahead = Duration.ofHours(7);
    requests.clear();

    assertThat(vacuum.runWithoutCommit().files()).hasSize(20);
    assertThat(requests).containsOnly("list", "read", "deleteAll");
    assertThat(filesInPartition()).hasSize(2).contains(orphan);
    assertThat(lakes.ids()).isEqualTo(range(1, 20));
  }

  @ParameterizedTest
  @ValueSource(ints = {30, 3000})
  void makesAsFewRequestsOnAnOldTableAsOnAYoungOne(int partitions) throws IOException {
    addOldPartitions(partitions);
    vacuum.deleteDueFiles();
    assertThat(filesInPartition()).hasSize(21);
    ahead = Duration.ofHours(7);
    requests.clear();

    vacuum.deleteDueFiles();

    assertThat(filesInPartition()).hasSize(1);
    // The partition with garbage, the ledgers, and ten directories of the sweep.
    assertThat(requests).filteredOn("list"::equals).hasSizeLessThanOrEqualTo(12);
    assertThat(requests).filteredOn(each -> each.startsWith("delete")).containsExactly("deleteAll");
    assertThat(requests).hasSizeLessThan(70);
  }

  @Test
  void makesNoRequestForAnIdleTable() throws IOException {
    ahead = Duration.ofHours(7);
    for (int pass = 0; pass < 100; pass++) {
      if (pass == 3) {
        requests.clear();
      }
      vacuum.deleteDueFiles();
      vacuum.cleanLogIfDue();
    }

    // The lake itself still reads the log now and then, to notice other writers.
    assertThat(requests).doesNotContain("list").hasSizeLessThan(10);
  }

  @Test
  void sweepsUpAnOrphanInAPartitionThatNeverChanges() throws IOException {
    addOldPartitions(30);
    Path orphan =
        file("volt_export_date=1970-01-05/volt-1000-0123456789abcdef.parquet", Duration.ZERO);

    for (long row = 21; row <= 24; row++) {
      sendSingly(lake, row, row);
      vacuum.deleteDueFiles();
    }

    assertThat(orphan).doesNotExist();
  }
}
