package io.voltlake.check.bench;

import io.voltlake.check.cluster.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Random updates to a large mirror, beside Spark's MERGE with deletion vectors on and off. */
final class MirrorMergeCase extends BenchCase {
  private static final long ROWS = 10_000_000;
  private static final long CHANGES = 100_000;
  private static final int WARM_UP_ROUNDS = 5;

  /** Enough to take in a full merge, which is due once a fifth of the rows are marked. */
  private static final int ROUNDS = 50;

  MirrorMergeCase() {
    super("mirror-merge", Target.atLeast("ratio", 10));
  }

  @Override
  Figures run(Trial trial) throws IOException {
    Figures figures = new Figures();
    long changes = trial.count(CHANGES);
    try (MirrorFeed feed = new MirrorFeed(BenchLake.onDisk(trial), trial.count(ROWS))) {
      for (int round = 0; round < WARM_UP_ROUNDS; round++) {
        feed.round(changes);
      }
      // The time includes making the changes and storing them, which Spark's does not.
      Stopwatch all = Stopwatch.start();
      Samples rounds = new Samples();
      for (int round = 0; round < ROUNDS; round++) {
        rounds.add(feed.round(changes));
      }
      figures
          .put("voltlake.changes_per_s", ROUNDS * changes / all.seconds())
          .put("round_ms", rounds.median())
          .put("daemon", feed.usage());
      feed.requireEqual();
    }
    Path result = trial.directory().resolve("spark.txt");
    try (Child job =
        SparkJob.start(
            trial,
            "Merge",
            trial.directory().resolve("spark").toString(),
            "" + trial.count(ROWS),
            "" + changes,
            result.toString())) {
      job.awaitSuccess(Duration.ofHours(1));
    }
    List<Double> rates = Files.readAllLines(result).stream().map(Double::valueOf).toList();
    return figures
        .put("spark.rewriting.changes_per_s", rates.get(0))
        .put("spark.marking.changes_per_s", rates.get(1))
        .put("ratio", figures.get("voltlake.changes_per_s") / Math.max(rates.get(0), rates.get(1)));
  }
}
