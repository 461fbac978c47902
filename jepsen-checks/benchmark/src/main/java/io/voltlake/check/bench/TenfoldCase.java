package io.voltlake.check.bench;

import java.util.List;

/** Ten times the rows should take ten times as long, and no more heap. */
final class TenfoldCase extends BenchCase {
  static final int BLOCK_ROWS = 15_000;
  static final long BASE_ROWS = 2_000_000;

  TenfoldCase() {
    super("tenfold", Target.atMost("time_per_row_ratio", 1.2), Target.atMost("heap_ratio", 1.5));
  }

  @Override
  Figures run(Trial trial) {
    Figures figures = new Figures();
    long rows = trial.count(BASE_ROWS);
    try (BenchLake lake = BenchLake.onDisk(trial).start()) {
      List<WireFeed> feeds =
          List.of(
              measure("warm_up", rows, lake, new Figures()),
              measure("base", rows, lake, figures),
              measure("tenfold", 10 * rows, lake, figures));
      feeds.forEach(feed -> feed.requireExactlyOnce(lake));
    }
    return figures
        .ratio("time_per_row_ratio", "base.rows_per_s", "tenfold.rows_per_s")
        .ratio("heap_ratio", "tenfold.heap_mb", "base.heap_mb");
  }

  /** Sends a stream of this name as fast as the daemon takes it. */
  static WireFeed measure(String stream, long rows, BenchLake lake, Figures figures) {
    WireFeed feed = new WireFeed(stream, 2);
    Usage before = lake.usage();
    Stopwatch sending = Stopwatch.start();
    feed.send(lake, rows, BLOCK_ROWS, new Samples());
    figures
        .put(stream + ".rows_per_s", rows / sending.seconds())
        .put(stream + ".daemon", lake.usage().since(before))
        .put(stream + ".heap_mb", lake.liveHeapMegabytes());
    return feed;
  }
}
