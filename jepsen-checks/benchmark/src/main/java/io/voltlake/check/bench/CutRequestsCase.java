package io.voltlake.check.bench;

import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.Waiting;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;

/** The requests for each cut that is published, under a light load. */
final class CutRequestsCase extends BenchCase {
  private static final String CUTS = "voltlake_cuts";
  private static final double TRANSACTIONS_PER_SECOND = 100;
  private static final Duration FLUSH = Duration.ofSeconds(1);

  /** At four cuts a second, this takes in two merges of the table of cuts. */
  private static final Duration MEASURED = Duration.ofSeconds(10);

  CutRequestsCase() {
    super("requests-cut");
  }

  @Override
  Figures run(Trial trial) throws IOException {
    try (CountedStore store = new CountedStore(trial);
        BenchLake lake = store.daemon(trial);
        BenchVolt volt = BenchVolt.feeding(lake, trial, FLUSH);
        Inserts inserts = volt.inserts()) {
      lake.set(Map.of("volt.servers", volt.address(), "cut.interval", "250ms")).start();
      inserts.start(TRANSACTIONS_PER_SECOND);
      lake.daemon().process().await("publish a cut", Duration.ofMinutes(2), () -> lake.cuts() > 0);
      long before = lake.cuts();
      CountedStore.Count count = store.count(CountedStore.about(CUTS));
      Waiting.pause(trial.time(MEASURED));
      long cuts = lake.cuts() - before;
      if (cuts == 0) {
        throw new ClusterException("no cut was published; see " + lake.daemon().process().log());
      }
      Figures figures = count.per("cut", (double) cuts, new Figures());
      long rows = inserts.stop();
      volt.awaitAcknowledged(rows);
      ExactlyOnce.require(lake.table(Event.STREAM), rows);
      return figures;
    }
  }
}
