package io.voltlake.check.bench;

/**
 * A table's commits, heap and start-up should cost the same after 20,000 commits as after 2,000.
 */
final class FlatCostCase extends BenchCase {
  private static final long COMMITS = 2000;
  private static final int BLOCK_ROWS = 100;
  private static final int RESTARTS = 3;

  FlatCostCase() {
    super(
        "flat-cost",
        Target.atMost("commit_ratio", 1.5),
        Target.atMost("heap_ratio", 1.5),
        Target.atMost("start_ratio", 1.5));
  }

  @Override
  Figures run(Trial trial) {
    Figures figures = new Figures();
    long commits = Math.max(4, trial.count(COMMITS));
    WireFeed feed = new WireFeed(Event.STREAM, 1);
    try (BenchLake lake = BenchLake.onDisk(trial).start()) {
      measure("young", lake, feed, commits, commits / 2, figures);
      measure("old", lake, feed, 9 * commits, commits / 2, figures);
      feed.requireExactlyOnce(lake);
    }
    return figures
        .ratio("commit_ratio", "old.commit_p50_ms", "young.commit_p50_ms")
        .ratio("heap_ratio", "old.heap_mb", "young.heap_mb")
        .ratio("start_ratio", "old.start_s", "young.start_s");
  }

  /** Makes so many more commits, and times the last of them. */
  private static void measure(
      String age, BenchLake lake, WireFeed feed, long commits, long timed, Figures figures) {
    feed.send(lake, (commits - 2 * timed) * BLOCK_ROWS, BLOCK_ROWS, new Samples());
    double heap = lake.liveHeapMegabytes();
    // Both ages are timed in a JVM of the same age, or the JIT would flatter the older table.
    restart(lake, feed);
    feed.send(lake, timed * BLOCK_ROWS, BLOCK_ROWS, new Samples());
    Samples latencies = new Samples();
    Usage before = lake.usage();
    feed.send(lake, timed * BLOCK_ROWS, BLOCK_ROWS, latencies);
    figures
        .put(age + ".commit_p50_ms", latencies.median())
        .put(age + ".commit_p99_ms", latencies.percentile(99))
        .put(age + ".daemon", lake.usage().since(before))
        .put(age + ".heap_mb", Math.max(heap, lake.liveHeapMegabytes()));
    Samples starts = new Samples();
    for (int i = 0; i < RESTARTS; i++) {
      starts.add(restart(lake, feed));
    }
    figures.put(age + ".start_s", starts.median());
  }

  /** The seconds from launch to the first commit, after kill -9. */
  private static double restart(BenchLake lake, WireFeed feed) {
    lake.daemon().kill();
    Stopwatch starting = Stopwatch.start();
    feed.send(lake.start(), BLOCK_ROWS, BLOCK_ROWS, new Samples());
    return starting.seconds();
  }
}
