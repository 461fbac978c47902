package io.voltlake.check.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** How fast a backlog leaves VoltDB for Voltlake, and for an idle connector. */
final class DrainCase extends BenchCase {
  private static final Duration FLUSH = Duration.ofSeconds(1);

  private static final long BACKLOG_ROWS = 3_000_000;

  private final int partitions;

  /** Stops a connector's progress, and lets it go again. */
  private interface Gate {
    void set(boolean closed) throws IOException;
  }

  private DrainCase(String name, int partitions) {
    super(name, Target.atLeast("ratio", 0.35));
    this.partitions = partitions;
  }

  static DrainCase narrow() {
    return new DrainCase("drain", BenchVolt.PARTITIONS);
  }

  /** With many blocks in flight, some are staged while others are committed. */
  static DrainCase wide() {
    return new DrainCase("wide-drain", 24);
  }

  @Override
  Figures run(Trial trial) throws IOException {
    Figures figures = new Figures();
    Trial idle = trial.side("idle");
    try (BenchVolt volt = BenchVolt.idle(idle, FLUSH, partitions)) {
      measure(
          "idle",
          volt,
          closed -> setFile(BenchVolt.gate(idle), closed),
          Optional.empty(),
          trial,
          figures);
    }
    // The daemon is held with SIGSTOP, so that it stays warm, and must keep its lease meanwhile.
    try (BenchLake lake = BenchLake.onDisk(trial).set(Map.of("writer.lease", "10m")).start()) {
      long rows;
      try (BenchVolt volt = BenchVolt.feeding(lake, trial, FLUSH, partitions)) {
        Gate gate = closed -> lake.daemon().process().signal(closed ? "STOP" : "CONT");
        rows = measure("voltlake", volt, gate, Optional.of(lake), trial, figures);
      }
      figures.put("daemon", lake.usage());
      ExactlyOnce.require(lake.table(Event.STREAM), rows);
    }
    return figures.ratio("ratio", "voltlake.rows_per_s", "idle.rows_per_s");
  }

  private static long measure(
      String side,
      BenchVolt volt,
      Gate gate,
      Optional<BenchLake> lake,
      Trial trial,
      Figures figures)
      throws IOException {
    try (Inserts inserts = volt.inserts()) {
      volt.awaitAcknowledged(inserts.add(trial.count(BACKLOG_ROWS))); // The warm-up.
      gate.set(true);
      long rows = inserts.add(trial.count(BACKLOG_ROWS));
      volt.flush();
      long backlog = volt.await(now -> now.produced() >= rows).pending();
      Usage before = volt.usage();
      Optional<Usage> daemonBefore = lake.map(BenchLake::usage);
      Stopwatch draining = Stopwatch.start();
      gate.set(false);
      volt.awaitAcknowledged(rows);
      figures.put(side + ".rows_per_s", backlog / draining.seconds());
      Usage voltDb = volt.usage().since(before);
      figures.put(side + ".voltdb", voltDb).cpuPerRow(side + ".voltdb", voltDb, backlog);
      daemonBefore.ifPresent(
          start -> figures.daemonBesideVoltDb(lake.orElseThrow().usage().since(start), backlog));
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
