package io.voltlake.sink.simulation;

import java.util.Map;
import java.util.Random;

/**
 * What one seed's run is like. Times are in milliseconds.
 *
 * @param latency the most that a healthy request takes each way
 * @param faultRate the share of requests that go wrong
 * @param skew how far a process's clock may be from the truth
 * @param retention of files and of the log
 * @param stageBytes the size of rows that a table stages ahead of their commit
 */
record Weather(int latency, double faultRate, long skew, long retention, long stageBytes) {
  private static final long LONG_RETENTION = 70_000;

  static Weather draw(Random random) {
    boolean longRetention = random.nextInt(8) == 0;
    return new Weather(
        random.nextInt(3) == 0 ? 50 : 5,
        0.012 * random.nextDouble(),
        random.nextInt(4) > 0 ? 0 : longRetention ? 2000 : 20_000,
        longRetention ? LONG_RETENTION : 1000L * random.nextInt(2, 6),
        random.nextInt(4) == 0 ? Integer.MAX_VALUE : random.nextInt(1, 200));
  }

  /** How long faults and load go on: a few retentions. */
  long length() {
    return 25_000 + 2 * retention;
  }

  /**
   * Whether a second copy of an answered request may arrive long afterwards. A commit is safe from
   * that only if the log is kept for over a minute, as docs/design.md says.
   */
  boolean hasLateCopies() {
    return retention == LONG_RETENTION;
  }

  Map<String, String> settings() {
    return Map.of(
        "lake.uri",
        "/simulated",
        "writer.lease",
        "2s",
        "compaction.min.files",
        "3",
        // Under the smaller target, merges copy row groups and do not decode them.
        "compaction.target.size",
        stageBytes % 2 == 0 ? "256KB" : "128MB",
        "checkpoint.interval",
        "3",
        "vacuum.interval",
        retention / 2 + "ms",
        "retention.files",
        retention + "ms",
        "retention.log",
        retention + "ms");
  }
}
