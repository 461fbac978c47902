package io.voltlake.check.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** How fast a backlog leaves VoltDB for Voltlake, and for an idle connector. */
final class DrainCase extends BenchCase {
  private static final Duration FLUSH = Duration.ofSeconds(1);

  private static final long BACKLOG_ROWS = 3_000_000;

  /** Stops a connector's progress, and lets it go again. */
  private interface Gate {
    void set(boolean closed) throws IOException;
  }

  DrainCase() {
    super("drain", Target.atLeast("ratio", 0.25));
  }

  @Override
  Figures run(Trial trial) throws IOException {
    Figures figures = new Figures();
    Trial idle = trial.side("idle");
    try (BenchVolt volt = BenchVolt.idle(idle, FLUSH)) {
      measure("idle", volt, closed -> setFile(BenchVolt.gate(idle), closed), trial, figures);
    }
    // The daemon is held with SIGSTOP, so that it stays warm, and must keep its lease meanwhile.
    try (BenchLake lake = BenchLake.onDisk(trial).set(Map.of("writer.lease", "10m")).start()) {
      long rows;
      try (BenchVolt volt = BenchVolt.feeding(lake, trial, FLUSH)) {
        Gate gate = closed -> lake.daemon().process().signal(closed ? "STOP" : "CONT");
        rows = measure("voltlake", volt, gate, trial, figures);
      }
      figures.put("daemon", lake.usage());
      ExactlyOnce.require(lake.table(Event.STREAM), rows);
    }
    return figures.ratio("ratio", "voltlake.rows_per_s", "idle.rows_per_s");
  }

  private static long measure(String side, BenchVolt volt, Gate gate, Trial trial, Figures figures)
      throws IOException {
    try (Inserts inserts = volt.inserts()) {
      volt.awaitAcknowledged(inserts.add(trial.count(BACKLOG_ROWS))); // The warm-up.
      gate.set(true);
      long rows = inserts.add(trial.count(BACKLOG_ROWS));
      volt.flush();
      long backlog = volt.await(now -> now.produced() >= rows).pending();
      Usage before = volt.usage();
      Stopwatch draining = Stopwatch.start();
      gate.set(false);
      volt.awaitAcknowledged(rows);
      figures
          .put(side + ".rows_per_s", backlog / draining.seconds())
          .put(side + ".voltdb", volt.usage().since(before));
      return rows;
    }
  }

  private static void setFile(Path file, boolean present) throws IOException {
    if (present) {
      Files.createFile(file);
    } else {
      Files.delete(file);
    }
  }
}
