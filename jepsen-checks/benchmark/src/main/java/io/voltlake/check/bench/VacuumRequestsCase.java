package io.voltlake.check.bench;

import io.minio.ListObjectsArgs;
import io.minio.Result;
import io.minio.errors.MinioException;
import io.minio.messages.Item;
import io.voltlake.check.minio.Fault;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.check.minio.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Whether vacuum keeps up with many busy tables. Each commit adds a log entry and a data file. If
 * vacuum keeps up, the bucket hardly grows; if it did nothing, it would grow by one of each.
 */
final class VacuumRequestsCase extends BenchCase {
  private static final long TABLES = 100;
  private static final Duration PERIOD = Duration.ofSeconds(1);
  private static final Duration LATENCY = Duration.ofMillis(20);

  /**
   * For each table, first to warm up and then again to measure. With merges and vacuum they make
   * several checkpoint intervals, so the bucket is in its steady state at both counts.
   */
  private static final long COMMITS = 40;

  private static final int FILES_PER_MERGE = 10;

  /** Hours of housekeeping, shrunk to seconds. */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "retention.files", "5s",
          "retention.log", "5s",
          "vacuum.interval", "5s",
          "checkpoint.interval", "12",
          "compaction.min.files", "" + FILES_PER_MERGE);

  private record Stored(long logEntries, long dataFiles) {}

  VacuumRequestsCase() {
    super(
        "requests-vacuum",
        Target.atMost("entries_kept_per_commit", 0.25),
        Target.atMost("files_kept_per_commit", 0.25));
  }

  @Override
  Figures run(Trial trial) throws IOException, MinioException {
    try (CountedStore store = new CountedStore(trial);
        BenchLake lake = store.daemon(trial).set(SETTINGS).start()) {
      store.proxy().inject(Request.any(), Fault.latency(LATENCY));
      List<WireFeed> feeds = WireFeed.many(trial.count(TABLES));
      long each = trial.count(COMMITS);
      stagger(feeds, lake);
      send(feeds, each, lake);
      Stored before = list(store.minio());
      CountedStore.Count count = store.count(Request.any());
      Stopwatch sending = Stopwatch.start();
      send(feeds, each, lake);
      double commits = (double) each * feeds.size();
      Figures figures = new Figures().put("commits_per_s", commits / sending.seconds());
      count.per("commit", commits, figures);
      Stored after = list(store.minio());
      lake.daemon().process().terminate(); // Or vacuum would delete what is being read back.
      feeds.forEach(feed -> feed.requireExactlyOnce(lake));
      return figures
          .put("entries_kept_per_commit", (after.logEntries - before.logEntries) / commits)
          .put("files_kept_per_commit", (after.dataFiles - before.dataFiles) / commits);
    }
  }

  /** Tables that all merged in the same second would make the bucket's size swing. */
  private static void stagger(List<WireFeed> feeds, BenchLake lake) {
    WireFeed.together(
        feeds.stream()
            .<Runnable>map(
                feed ->
                    () ->
                        feed.sendEvery(Duration.ZERO, feeds.indexOf(feed) % FILES_PER_MERGE, lake))
            .toList());
  }

  private static void send(List<WireFeed> feeds, long commits, BenchLake lake) {
    WireFeed.together(
        feeds.stream().<Runnable>map(feed -> () -> feed.sendEvery(PERIOD, commits, lake)).toList());
  }

  private static Stored list(MinioServer minio) throws MinioException {
    long logEntries = 0;
    long dataFiles = 0;
    ListObjectsArgs all =
        ListObjectsArgs.builder().bucket(MinioServer.BUCKET).recursive(true).build();
    for (Result<Item> object : minio.client().listObjects(all)) {
      String key = object.get().objectName();
      if (key.contains("/_delta_log/")) {
        logEntries += key.endsWith(".json") ? 1 : 0;
      } else {
        dataFiles += key.endsWith(".parquet") ? 1 : 0;
      }
    }
    return new Stored(logEntries, dataFiles);
  }
}
