package io.voltlake.check.bench;

import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.Waiting;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.check.table.TableLocation;
import io.voltlake.check.table.TableRow;
import io.voltlake.check.table.TableScan;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The time from a row's transaction in VoltDB until a reader can see its commit. */
final class FreshnessCase extends BenchCase {
  private static final double TRANSACTIONS_PER_SECOND = 10_000;
  private static final Duration WARM_UP = Duration.ofSeconds(20);
  private static final Duration MEASURED = Duration.ofSeconds(30);
  private static final Duration POLL = Duration.ofMillis(10);

  private final boolean onMinio;
  private final Duration flushInterval;

  FreshnessCase(boolean onMinio, Duration flushInterval) {
    super(
        "freshness-" + (onMinio ? "minio-" : "disk-") + flushInterval.toMillis() + "ms",
        Target.atMost("p99_ms", flushInterval.toMillis() + 250.0),
        Target.atLeast("tx_per_s", 0.98 * TRANSACTIONS_PER_SECOND));
    this.onMinio = onMinio;
    this.flushInterval = flushInterval;
  }

  @Override
  Figures run(Trial trial) throws IOException {
    if (!onMinio) {
      return run(trial, BenchLake.onDisk(trial));
    }
    try (MinioServer minio = MinioServer.start(trial.directory().resolve("minio"))) {
      return run(trial, BenchLake.on(minio, trial));
    }
  }

  private Figures run(Trial trial, BenchLake unstarted) {
    try (BenchLake lake = unstarted.start();
        BenchVolt volt = BenchVolt.feeding(lake, trial, flushInterval);
        Inserts inserts = volt.inserts()) {
      TableLocation table = lake.table(Event.STREAM);
      LogTail tail = new LogTail(table);
      List<LogTail.Commit> commits = new ArrayList<>();
      inserts.start(TRANSACTIONS_PER_SECOND);
      Instant from = Instant.now().plus(trial.time(WARM_UP));
      Instant to = from.plus(trial.time(MEASURED));
      follow(tail, commits, lake, () -> Instant.now().isAfter(to));
      long rows = inserts.stop();
      follow(tail, commits, lake, () -> tail.rows() >= rows);
      Usage daemon = lake.usage();
      ExactlyOnce.require(table, rows);
      Samples delays = delays(table, commits, from, to);
      return new Figures()
          .put("p50_ms", delays.median())
          .put("p99_ms", delays.percentile(99))
          .put("max_ms", delays.percentile(100))
          .put("tx_per_s", delays.count() * 1e3 / Duration.between(from, to).toMillis())
          .put("daemon", daemon);
    }
  }

  private static void follow(
      LogTail tail, List<LogTail.Commit> commits, BenchLake lake, BooleanSupplier done) {
    Stopwatch waited = Stopwatch.start();
    while (!done.getAsBoolean()) {
      if (!lake.daemon().isAlive() || waited.seconds() > Duration.ofHours(1).toSeconds()) {
        throw new ClusterException("rows stopped coming; see " + lake.daemon().process().log());
      }
      commits.addAll(tail.poll());
      Waiting.pause(POLL);
    }
  }

  /** One sample for each row whose transaction ran between the two instants. */
  private static Samples delays(
      TableLocation table, List<LogTail.Commit> commits, Instant from, Instant to) {
    Samples delays = new Samples();
    for (LogTail.Commit commit : commits) {
      if (commit.seen().isBefore(from) || commit.files().isEmpty()) {
        continue;
      }
      Consumer<TableRow> sample =
          row -> {
            Instant committed = Instant.EPOCH.plus(row.getLong(0), ChronoUnit.MICROS);
            if (!committed.isBefore(from) && committed.isBefore(to)) {
              delays.add(Duration.between(committed, commit.seen()).toNanos() / 1e6);
            }
          };
      TableScan scan = table.asOf(commit.version()).select(List.of("volt_export_timestamp"));
      scan.forEachFile(
          file -> {
            if (commit.files().contains(file.path())) {
              scan.read(file, sample);
            }
          });
    }
    return delays;
  }
}
