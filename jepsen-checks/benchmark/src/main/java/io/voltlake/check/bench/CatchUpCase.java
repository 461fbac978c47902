package io.voltlake.check.bench;

import io.voltlake.check.cluster.Waiting;
import io.voltlake.check.minio.Fault;
import io.voltlake.check.minio.FaultProxy;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.check.minio.Request;
import java.io.IOException;
import java.time.Duration;

/** How fast the export catches up after an outage of a slow store, while the load goes on. */
final class CatchUpCase extends BenchCase {
  private static final double TRANSACTIONS_PER_SECOND = 10_000;
  private static final Duration FLUSH = Duration.ofSeconds(1);
  private static final Duration LATENCY = Duration.ofMillis(100);
  private static final Duration WARM_UP = Duration.ofSeconds(15);
  private static final Duration OUTAGE = Duration.ofSeconds(60);

  CatchUpCase() {
    super("catch-up", Target.atLeast("ratio", 3));
  }

  @Override
  Figures run(Trial trial) throws IOException {
    try (MinioServer minio = MinioServer.start(trial.directory().resolve("minio"));
        FaultProxy proxy = FaultProxy.start(minio.endpoint());
        BenchLake lake = BenchLake.on(minio, trial).set(proxy.settings()).start();
        BenchVolt volt = BenchVolt.feeding(lake, trial, FLUSH);
        Inserts inserts = volt.inserts()) {
      proxy.inject(Request.any(), Fault.latency(LATENCY));
      inserts.start(TRANSACTIONS_PER_SECOND);
      Waiting.pause(trial.time(WARM_UP));
      volt.await(now -> now.acknowledged() > 0 && isCaughtUp(now));
      Figures figures = outage(proxy, volt, inserts, trial.time(OUTAGE));
      long rows = inserts.stop();
      volt.awaitAcknowledged(rows);
      figures.put("daemon", lake.usage());
      ExactlyOnce.require(lake.table(Event.STREAM), rows);
      return figures;
    }
  }

  private static Figures outage(
      FaultProxy proxy, BenchVolt volt, Inserts inserts, Duration length) {
    proxy.heal();
    proxy.inject(Request.any(), Fault.down());
    long confirmed = inserts.confirmed();
    Stopwatch down = Stopwatch.start();
    Waiting.pause(length);
    double madeAt = (inserts.confirmed() - confirmed) / down.seconds();
    BenchVolt.Backlog backlog = volt.backlog();
    proxy.heal();
    proxy.inject(Request.any(), Fault.latency(LATENCY));
    Stopwatch up = Stopwatch.start();
    volt.await(now -> now.acknowledged() > backlog.acknowledged());
    double firstCommit = up.seconds();
    BenchVolt.Backlog end =
        volt.await(now -> now.acknowledged() >= backlog.produced() && isCaughtUp(now));
    double seconds = up.seconds();
    return new Figures()
        .put("backlog_rows", (double) backlog.pending())
        .put("made_rows_per_s", madeAt)
        .put("first_commit_s", firstCommit)
        .put("caught_up_s", seconds)
        .put("drained_rows_per_s", (end.acknowledged() - backlog.acknowledged()) / seconds)
        .ratio("ratio", "drained_rows_per_s", "made_rows_per_s");
  }

  /** No more is pending than one flush interval brings. */
  private static boolean isCaughtUp(BenchVolt.Backlog backlog) {
    return backlog.pending() <= 1.1 * TRANSACTIONS_PER_SECOND * FLUSH.toSeconds();
  }
}
