package io.voltlake.check.bench;

import io.voltlake.check.cluster.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fifty streams at once: all of them busy, and then one busy among quiet ones. */
final class StreamsCase extends BenchCase {
  private static final int STREAMS = 50;
  private static final long ROWS_PER_STREAM = 200_000;
  private static final int BUSY_PARTITIONS = 8;
  private static final int QUIET_BLOCK_ROWS = 100;
  private static final Duration QUIET_INTERVAL = Duration.ofSeconds(1);
  private static final Duration CONTENDED = Duration.ofSeconds(15);

  StreamsCase() {
    // A quiet stream is starved if its backlog grows, as it does once a commit outlasts a flush.
    super(
        "streams",
        Target.atMost("time_per_row_ratio", 1.2),
        Target.atMost("fifty.heap_mb", 256),
        Target.atMost("quiet.p99_ms", (double) QUIET_INTERVAL.toMillis()));
  }

  @Override
  Figures run(Trial trial) {
    Figures figures = new Figures();
    try (BenchLake lake = BenchLake.onDisk(trial).start()) {
      long baseRows = trial.count(TenfoldCase.BASE_ROWS);
      WireFeed warmUp = TenfoldCase.measure("warm_up", baseRows, lake, new Figures());
      WireFeed base = TenfoldCase.measure("base", baseRows, lake, figures);
      List<WireFeed> feeds =
          IntStream.range(0, STREAMS).mapToObj(n -> new WireFeed("stream" + n, 2)).toList();
      allBusy(lake, feeds, trial.count(ROWS_PER_STREAM), figures);
      WireFeed busy = new WireFeed("busy", BUSY_PARTITIONS);
      oneBusy(lake, busy, trial.time(CONTENDED), feeds.subList(1, STREAMS), figures);
      Stream.concat(Stream.of(warmUp, base, busy), feeds.stream())
          .forEach(feed -> feed.requireExactlyOnce(lake));
    }
    return figures.ratio("time_per_row_ratio", "base.rows_per_s", "fifty.rows_per_s");
  }

  private static void allBusy(BenchLake lake, List<WireFeed> feeds, long rows, Figures figures) {
    Usage before = lake.usage();
    Stopwatch sending = Stopwatch.start();
    WireFeed.together(
        feeds.stream()
            .<Runnable>map(
                feed -> () -> feed.send(lake, rows, TenfoldCase.BLOCK_ROWS, new Samples()))
            .toList());
    figures
        .put("fifty.rows_per_s", rows * feeds.size() / sending.seconds())
        .put("fifty.daemon", lake.usage().since(before))
        .put("fifty.heap_mb", lake.liveHeapMegabytes());
  }

  private static void oneBusy(
      BenchLake lake, WireFeed busy, Duration time, List<WireFeed> quiet, Figures figures) {
    Stopwatch running = Stopwatch.start();
    BooleanSupplier goesOn = () -> running.millis() < time.toMillis();
    Samples busyBlocks = new Samples();
    Samples quietBlocks = new Samples();
    List<Runnable> jobs = new ArrayList<>();
    jobs.add(
        () ->
            busy.send(lake, () -> goesOn.getAsBoolean() ? TenfoldCase.BLOCK_ROWS : 0, busyBlocks));
    for (WireFeed feed : quiet) {
      jobs.add(() -> feed.send(lake, () -> nextQuietBlock(goesOn), quietBlocks));
    }
    WireFeed.together(jobs);
    figures
        .put(
            "busy.rows_per_s",
            (double) busyBlocks.count() * TenfoldCase.BLOCK_ROWS / running.seconds())
        .put("quiet.p50_ms", quietBlocks.median())
        .put("quiet.p99_ms", quietBlocks.percentile(99));
  }

  /** VoltDB flushes every stream on the same tick, so quiet blocks all come at once. */
  private static int nextQuietBlock(BooleanSupplier goesOn) {
    if (!goesOn.getAsBoolean()) {
      return 0;
    }
    long interval = QUIET_INTERVAL.toMillis();
    Waiting.pause(Duration.ofMillis(interval - System.currentTimeMillis() % interval));
    return QUIET_BLOCK_ROWS;
  }
}
