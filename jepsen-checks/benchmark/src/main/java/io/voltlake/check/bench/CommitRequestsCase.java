package io.voltlake.check.bench;

import java.io.IOException;
import java.time.Duration;

/** The requests for each commit of a busy table, with its share of merges and checkpoints. */
final class CommitRequestsCase extends BenchCase {
  /** Enough for two checkpoints and ten merges. */
  private static final long COMMITS = 200;

  private static final Duration PERIOD = Duration.ofMillis(25);

  CommitRequestsCase() {
    super("requests-commit");
  }

  @Override
  Figures run(Trial trial) throws IOException {
    try (CountedStore store = new CountedStore(trial);
        BenchLake lake = store.daemon(trial).start()) {
      WireFeed feed = new WireFeed(Event.STREAM, 1);
      feed.sendEvery(PERIOD, 1, lake); // Creates the table.
      CountedStore.Count count = store.count(CountedStore.about(Event.STREAM));
      long commits = trial.count(COMMITS);
      feed.sendEvery(PERIOD, commits, lake);
      Figures figures = count.per("commit", (double) commits, new Figures());
      feed.requireExactlyOnce(lake);
      return figures;
    }
  }
}
