package io.voltlake.check.bench;

import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.ExportTarget;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.cluster.Waiting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Predicate;
import org.voltdb.VoltTable;

/** A VoltDB of one node that exports {@link Event}s, with its JIT fully on. */
final class BenchVolt implements AutoCloseable {
  /** Unless a case asks for more. */
  static final int PARTITIONS = 2;

  private static final Duration DRAIN_LIMIT = Duration.ofMinutes(15);
  private static final long POLL_MILLIS = 20;

  private final VoltCluster cluster;

  /** Rows that VoltDB has flushed to its export, and those of them not yet acknowledged. */
  record Backlog(long produced, long pending) {
    long acknowledged() {
      return produced - pending;
    }
  }

  private BenchVolt(Trial trial, ExportTarget target, Duration flushInterval, int partitions) {
    cluster =
        VoltCluster.in(trial.directory().resolve("volt"))
            .sitesPerHost(partitions)
            .flushInterval(flushInterval)
            .jvmFlags("-XX:TieredStopAtLevel=4")
            .export(target)
            .start();
    cluster.ddl(Event.DDL);
  }

  static BenchVolt feeding(BenchLake lake, Trial trial, Duration flushInterval) {
    return feeding(lake, trial, flushInterval, PARTITIONS);
  }

  static BenchVolt feeding(BenchLake lake, Trial trial, Duration flushInterval, int partitions) {
    return new BenchVolt(
        trial, ExportTarget.lake(lake.daemon().address()), flushInterval, partitions);
  }

  /** With the connector that does nothing, and that waits while {@link #gate} exists. */
  static BenchVolt idle(Trial trial, Duration flushInterval, int partitions) {
    // Named as text, because that class loads only inside the server.
    ExportTarget target =
        ExportTarget.custom(
                "io.voltlake.check.bench.IdleExportClient",
                Installation.locationOf(BenchVolt.class))
            .with("gate", gate(trial).toString());
    return new BenchVolt(trial, target, flushInterval, partitions);
  }

  static Path gate(Trial trial) {
    return trial.directory().resolve("gate").toAbsolutePath();
  }

  VoltCluster cluster() {
    return cluster;
  }

  String address() {
    return cluster.address();
  }

  Inserts inserts() {
    return new Inserts(cluster);
  }

  Usage usage() {
    return Usage.of(cluster.node(0).process());
  }

  Backlog backlog() {
    VoltTable statistics = cluster.call("@Statistics", "EXPORT", 0)[0];
    long produced = 0;
    long pending = 0;
    while (statistics.advanceRow()) {
      produced += statistics.getLong("TUPLE_COUNT");
      pending += statistics.getLong("TUPLE_PENDING");
    }
    return new Backlog(produced, pending);
  }

  /** Hands every committed row to the export now. */
  void flush() {
    cluster.call("@Quiesce");
  }

  void awaitAcknowledged(long rows) {
    await(backlog -> backlog.acknowledged() >= rows);
  }

  Backlog await(Predicate<Backlog> condition) {
    Stopwatch waited = Stopwatch.start();
    Backlog backlog = backlog();
    while (!condition.test(backlog)) {
      if (waited.seconds() > DRAIN_LIMIT.toSeconds()) {
        throw new ClusterException("the export did not drain; it stands at " + backlog);
      }
      // Asking costs VoltDB time too, so a long wait asks less often, and is at most 2% late.
      Waiting.pause(Duration.ofMillis(Math.max(POLL_MILLIS, (long) waited.millis() / 50)));
      backlog = backlog();
    }
    return backlog;
  }

  @Override
  public void close() {
    cluster.close();
  }
}
