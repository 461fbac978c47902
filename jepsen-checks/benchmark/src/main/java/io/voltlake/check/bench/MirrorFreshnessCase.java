package io.voltlake.check.bench;

import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.Waiting;
import io.voltlake.check.table.DeltaTable;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The time from an update's transaction in VoltDB until a reader can see it in the mirror. */
final class MirrorFreshnessCase extends BenchCase {
  private static final long ROWS = 1_000_000;
  private static final double TRANSACTIONS_PER_SECOND = 10_000;
  private static final Duration WARM_UP = Duration.ofSeconds(15);
  private static final Duration MEASURED = Duration.ofSeconds(30);
  private static final int AFTER_UPDATE = 4;

  MirrorFreshnessCase() {
    super(
        "mirror-freshness",
        Target.atMost("p99_ms", 3000),
        Target.atLeast("tx_per_s", 0.98 * TRANSACTIONS_PER_SECOND));
  }

  @Override
  Figures run(Trial trial) {
    long rows = trial.count(ROWS);
    try (BenchLake lake = BenchLake.onDisk(trial).start();
        BenchVolt volt = MirroredVolt.start(lake, trial, rows);
        Inserts updates = MirroredVolt.updates(volt, rows)) {
      MirroredVolt.load(lake, volt, rows);
      LogTail mirror = new LogTail(lake.table(MirrorFeed.MIRROR));
      Map<String, NavigableMap<Long, Instant>> visible = new HashMap<>();
      updates.start(TRANSACTIONS_PER_SECOND);
      Instant from = Instant.now().plus(trial.time(WARM_UP));
      Instant to = from.plus(trial.time(MEASURED));
      long through = 0;
      while (through < to.toEpochMilli() * 1000) {
        if (Instant.now().isAfter(to.plusSeconds(120))) {
          throw new ClusterException("the mirror stopped; see " + lake.daemon().process().log());
        }
        for (LogTail.Commit commit : mirror.poll()) {
          commit
              .slots()
              .forEach(
                  (slot, value) ->
                      visible
                          .computeIfAbsent(slot, name -> new TreeMap<>())
                          .putIfAbsent(value, commit.seen()));
          through = commit.slots().getOrDefault("voltlake.mirror.through", through);
        }
        Waiting.pause(Duration.ofMillis(10));
      }
      updates.stop();
      Samples delays = delays(lake.table(MirrorFeed.TABLE).latest(), visible, from, to);
      return new Figures()
          .put("p50_ms", delays.median())
          .put("p99_ms", delays.percentile(99))
          .put("max_ms", delays.percentile(100))
          .put("tx_per_s", delays.count() * 1e3 / Duration.between(from, to).toMillis())
          .put("daemon", lake.usage());
    }
  }

  /** An update is visible from the first version of the mirror whose position includes it. */
  private static Samples delays(
      DeltaTable changes,
      Map<String, NavigableMap<Long, Instant>> visible,
      Instant from,
      Instant to) {
    Samples delays = new Samples();
    changes.scan(
        List.of(
            "volt_export_timestamp",
            "volt_partition_id",
            "volt_export_sequence_number",
            "volt_export_operation"),
        row -> {
          Instant committed = Instant.EPOCH.plus(row.getLong(0), ChronoUnit.MICROS);
          if (row.getLong(3) == AFTER_UPDATE
              && !committed.isBefore(from)
              && committed.isBefore(to)) {
            Map.Entry<Long, Instant> version =
                visible
                    .getOrDefault(MirrorFeed.POSITION + row.getLong(1), new TreeMap<>())
                    .ceilingEntry(row.getLong(2));
            if (version == null) {
              throw new WrongTableException("the mirror lacks an update from before its cut");
            }
            delays.add(Duration.between(committed, version.getValue()).toNanos() / 1e6);
          }
        });
    return delays;
  }
}
