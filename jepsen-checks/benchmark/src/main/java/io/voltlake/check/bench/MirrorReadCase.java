package io.voltlake.check.bench;

import io.voltlake.check.table.DeltaTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reading a mirror after the rounds of an hour, beside reading it as it was first written. */
final class MirrorReadCase extends BenchCase {
  private static final long ROWS = 2_000_000;
  private static final long CHANGES = 10_000;
  private static final int ROUNDS_IN_AN_HOUR = 360;

  /** Marked rows pile up and are merged away in turn, so versions from a whole cycle are read. */
  private static final int VERSIONS = 10;

  private static final int ROUNDS_BETWEEN = 5;

  MirrorReadCase() {
    super("mirror-read", Target.atMost("ratio", 1.5));
  }

  @Override
  Figures run(Trial trial) throws IOException {
    List<DeltaTable> aged = new ArrayList<>();
    DeltaTable fresh;
    try (MirrorFeed feed = new MirrorFeed(BenchLake.onDisk(trial), trial.count(ROWS))) {
      fresh = feed.table().latest();
      for (int left = ROUNDS_IN_AN_HOUR - 1; left >= 0; left--) {
        feed.round(trial.count(CHANGES));
        if (left < VERSIONS * ROUNDS_BETWEEN && left % ROUNDS_BETWEEN == 0) {
          aged.add(feed.table().latest());
        }
      }
      feed.requireEqual();
    }
    millisToRead(fresh);
    millisToRead(aged.get(0));
    Samples freshTimes = new Samples();
    Samples agedTimes = new Samples();
    for (DeltaTable version : aged) {
      freshTimes.add(millisToRead(fresh));
      agedTimes.add(millisToRead(version));
    }
    return new Figures()
        .put("fresh.read_ms", freshTimes.median())
        .put("aged.read_ms", agedTimes.median())
        .put("aged.slowest_ms", agedTimes.percentile(100))
        .ratio("ratio", "aged.read_ms", "fresh.read_ms");
  }

  private static double millisToRead(DeltaTable table) {
    Stopwatch reading = Stopwatch.start();
    long[] total = {0};
    table.scan(List.of("id", "balance", "status"), row -> total[0] += row.getLong(1));
    return reading.millis();
  }
}
