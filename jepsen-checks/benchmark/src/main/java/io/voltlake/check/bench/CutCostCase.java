package io.voltlake.check.bench;

import io.voltlake.check.cluster.Waiting;
import java.io.IOException;
import java.time.Duration;

/**
 * What cuts at the default interval cost VoltDB at full load. A machine's speed drifts by more than
 * that cost, so two runs cannot show it. Cuts come on multiples of the interval, so one run
 * compares the rate over whole intervals with the rate in their last parts, when the cut is long
 * done.
 */
final class CutCostCase extends BenchCase {
  private static final Duration FLUSH = Duration.ofSeconds(1);
  private static final Duration WARM_UP = Duration.ofSeconds(45);
  private static final long INTERVAL_MILLIS = 10_000;
  private static final long CUT_MILLIS = 4000;
  private static final long INTERVALS = 18;

  CutCostCase() {
    // Cuts that are dropped would cost little and prove nothing.
    super("cuts", Target.atLeast("ratio", 0.98), Target.atLeast("published_share", 0.9));
  }

  @Override
  Figures run(Trial trial) throws IOException {
    try (BenchLake lake = BenchLake.onDisk(trial);
        BenchVolt volt = BenchVolt.feeding(lake, trial, FLUSH);
        Inserts inserts = volt.inserts()) {
      lake.daemon().set("volt.servers", volt.address());
      lake.start();
      inserts.start(Inserts.FLAT_OUT);
      Waiting.pause(trial.time(WARM_UP));
      long intervals = trial.count(INTERVALS);
      long start = (System.currentTimeMillis() / INTERVAL_MILLIS + 1) * INTERVAL_MILLIS;
      long first = confirmedAt(start, inserts);
      long cutsBefore = lake.cuts();
      long last = first;
      long betweenCuts = 0;
      for (long from = start; from < start + intervals * INTERVAL_MILLIS; from += INTERVAL_MILLIS) {
        long afterCut = confirmedAt(from + CUT_MILLIS, inserts);
        last = confirmedAt(from + INTERVAL_MILLIS, inserts);
        betweenCuts += last - afterCut;
      }
      long published = lake.cuts() - cutsBefore;
      long rows = inserts.stop();
      volt.awaitAcknowledged(rows);
      ExactlyOnce.require(lake.table(Event.STREAM), rows);
      return new Figures()
          .put("overall.tx_per_s", 1000.0 * (last - first) / (intervals * INTERVAL_MILLIS))
          .put(
              "between_cuts.tx_per_s",
              1000.0 * betweenCuts / (intervals * (INTERVAL_MILLIS - CUT_MILLIS)))
          .put("published_share", (double) published / intervals)
          .ratio("ratio", "overall.tx_per_s", "between_cuts.tx_per_s");
    }
  }

  private static long confirmedAt(long millis, Inserts inserts) {
    Waiting.pause(Duration.ofMillis(Math.max(0, millis - System.currentTimeMillis())));
    return inserts.confirmed();
  }
}
