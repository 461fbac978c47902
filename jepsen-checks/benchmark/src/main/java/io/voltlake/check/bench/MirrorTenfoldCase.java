package io.voltlake.check.bench;

import java.io.IOException;

/** Whether a round costs what its changes cost, whatever the size of the mirror. */
final class MirrorTenfoldCase extends BenchCase {
  private static final long CHANGES = 10_000;
  private static final int ROUNDS = 40;

  MirrorTenfoldCase() {
    super("mirror-tenfold", Target.atMost("ratio", 2));
  }

  @Override
  Figures run(Trial trial) throws IOException {
    return new Figures()
        .put("small.round_ms", medianRound(trial.side("small"), 1_000_000))
        .put("large.round_ms", medianRound(trial.side("large"), 10_000_000))
        .ratio("ratio", "large.round_ms", "small.round_ms");
  }

  /** As many rounds again come first, to warm the daemon up. */
  private static double medianRound(Trial trial, long rows) throws IOException {
    try (MirrorFeed feed = new MirrorFeed(BenchLake.onDisk(trial), trial.count(rows))) {
      Samples rounds = new Samples();
      for (int round = -ROUNDS; round < ROUNDS; round++) {
        double millis = feed.round(trial.count(CHANGES));
        if (round >= 0) {
          rounds.add(millis);
        }
      }
      feed.requireEqual();
      return rounds.median();
    }
  }
}
