package io.voltlake.sink.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.table.DeltaTable;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Committer;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.Partitioning;
import io.voltlake.sink.commit.Role;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.commit.Table;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.commit.TableSpec;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.delta.DeltaTableLog;
import io.voltlake.sink.delta.LogSegment;
import io.voltlake.sink.parquet.Compression;
import io.voltlake.sink.parquet.ParquetFiles;
import io.voltlake.sink.storage.DiskStore;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The heap after a month of one commit a second, on a simulated clock and a real disk. Only live
 * files outlast the retention, so the month is fast-forwarded with one commit an hour, and its last
 * seven hours, which is longer than the retention, are committed second by second. Not part of the
 * tests; docs/performance.md has the command.
 */
class MonthBenchmark implements OpenTable {
  private static final long HOUR = 3600;
  private static final long MONTH = 30 * 24 * HOUR;
  private static final long IN_FULL = 7 * HOUR;
  private static final Settings DEFAULTS = new Settings(Map.of());

  @TempDir Path directory;
  private DeltaTableLog log;
  private Committer committer;
  private long second;

  @Test
  void fitsTheHeap() throws IOException {
    log = new DeltaTableLog(store(), clock());
    TableSpec spec =
        new TableSpec(
            TableId.of("orders"),
            "voltdb",
            Partitioning.BY_EXPORT_DATE,
            Set.of(),
            Retention.defaults(),
            Map.of(),
            false);
    committer = new Committer(spec, new Role.Owner(1, 1), new Table(log, files()), null, clock());
    long mostFiles = 0;
    for (long sent = 0; second < MONTH; sent = second) {
      second += second < MONTH - IN_FULL ? HOUR : 1;
      List<Rows.Id> rows =
          LongStream.rangeClosed(sent + 1, second)
              .mapToObj(number -> new Rows.Id(0, number, Rows.START + number * Rows.SECOND))
              .toList();
      committer.append(List.of(Batch.inOrder("orders", Rows.of(rows))));
      keepHouse();
      mostFiles = Math.max(mostFiles, committer.state().files().size());
      if (second >= MONTH - IN_FULL && second % HOUR == 0) {
        System.gc();
        System.out.printf(
            "hour %d: version %d, at most %d live files, %d MB of %d MB heap in use%n",
            second / HOUR,
            committer.state().version(),
            mostFiles,
            ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20,
            Runtime.getRuntime().maxMemory() >> 20);
      }
    }

    assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(256L << 20);
    assertThat(DeltaTable.open(directory).count()).isEqualTo(MONTH);
  }

  private void keepHouse() throws IOException {
    LogSegment segment = log.segment();
    if (segment.length() >= DEFAULTS.get(MaintenanceSettings.CHECKPOINT_INTERVAL)) {
      Checkpointing.write(this, segment, committer.state().definition());
      Files.setLastModifiedTime(
          directory.resolve("_delta_log/%020d.checkpoint.parquet".formatted(segment.version())),
          FileTime.from(clock().instant()));
    }
    Compaction compaction = new Compaction(this, () -> false);
    for (List<DataFile> inputs : compaction.due(committer.state().files().values())) {
      compaction.merge(committer.state().definition(), inputs);
    }
    if (second % DEFAULTS.get(MaintenanceSettings.VACUUM_INTERVAL).toSeconds() == 0) {
      new Vacuum(this, () -> false).run(false);
    }
  }

  @Override
  public Settings settings() {
    return DEFAULTS;
  }

  @Override
  public ObjectStore store() {
    return new DiskStore(directory);
  }

  @Override
  public DataFiles files() {
    return new ParquetFiles(store(), Compression.SNAPPY);
  }

  @Override
  public InstantSource clock() {
    return () -> Instant.ofEpochSecond(Rows.START / Rows.SECOND + second);
  }

  @Override
  public <T> T inTurn(Turn<T> turn) throws IOException {
    return turn.take(committer, log);
  }
}
