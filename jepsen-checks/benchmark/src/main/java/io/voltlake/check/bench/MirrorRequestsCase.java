package io.voltlake.check.bench;

import java.io.IOException;

/** The requests for each round of a mirror, with the one commit of the changes that it applies. */
final class MirrorRequestsCase extends BenchCase {
  private static final long ROWS = 200_000;
  private static final long CHANGES = 1000;
  private static final long ROUNDS = 100;

  MirrorRequestsCase() {
    super("requests-mirror");
  }

  @Override
  Figures run(Trial trial) throws IOException {
    try (CountedStore store = new CountedStore(trial);
        MirrorFeed feed = new MirrorFeed(store.daemon(trial), trial.count(ROWS))) {
      // The mirror's name starts with its stream's, so this counts both tables.
      CountedStore.Count count = store.count(CountedStore.about(MirrorFeed.TABLE));
      long rounds = trial.count(ROUNDS);
      for (long round = 0; round < rounds; round++) {
        feed.round(trial.count(CHANGES));
      }
      Figures figures = count.per("round", (double) rounds, new Figures());
      feed.requireEqual();
      return figures;
    }
  }
}
