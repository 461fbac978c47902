package io.voltlake.check.bench;

import io.voltlake.check.cluster.Waiting;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** How many transactions a second VoltDB keeps up with Voltlake, and with an idle connector. */
final class SustainedCase extends BenchCase {
  private static final Duration FLUSH = Duration.ofSeconds(1);
  private static final Duration WARM_UP = Duration.ofSeconds(25);
  private static final Duration MEASURED = Duration.ofSeconds(30);

  SustainedCase() {
    // A block is pending from its flush to its commit, so one flush interval's rows do not count as
    // a backlog.
    super("sustained", Target.atLeast("ratio", 0.85), Target.atMost("voltlake.backlog_s", 2));
  }

  @Override
  Figures run(Trial trial) throws IOException {
    Figures figures = new Figures();
    try (BenchVolt volt = BenchVolt.idle(trial.side("idle"), FLUSH, BenchVolt.PARTITIONS)) {
      measure("idle", volt, Optional.empty(), trial, figures);
    }
    try (BenchLake lake = BenchLake.onDisk(trial).start()) {
      long rows;
      try (BenchVolt volt = BenchVolt.feeding(lake, trial, FLUSH)) {
        rows = measure("voltlake", volt, Optional.of(lake), trial, figures);
      }
      figures.put("daemon", lake.usage()).put("rows", (double) rows);
      ExactlyOnce.require(lake.table(Event.STREAM), rows);
    }
    return figures.ratio("ratio", "voltlake.tx_per_s", "idle.tx_per_s");
  }

  private static long measure(
      String side, BenchVolt volt, Optional<BenchLake> lake, Trial trial, Figures figures) {
    try (Inserts inserts = volt.inserts()) {
      inserts.start(Inserts.FLAT_OUT);
      Waiting.pause(trial.time(WARM_UP));
      Usage warm = volt.usage();
      Optional<Usage> daemonWarm = lake.map(BenchLake::usage);
      long before = inserts.confirmed();
      Stopwatch measured = Stopwatch.start();
      Waiting.pause(trial.time(MEASURED));
      long made = inserts.confirmed() - before;
      double rate = made / measured.seconds();
      Usage voltDb = volt.usage().since(warm);
      figures
          .put(side + ".tx_per_s", rate)
          .put(side + ".backlog_s", volt.backlog().pending() / rate)
          .put(side + ".voltdb", voltDb)
          .cpuPerRow(side + ".voltdb", voltDb, made);
      daemonWarm.ifPresent(
          start -> figures.daemonBesideVoltDb(lake.orElseThrow().usage().since(start), made));
      long rows = inserts.stop();
      volt.awaitAcknowledged(rows);
      return rows;
    }
  }
}
