package io.voltlake.check.bench;

import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.Waiting;
import java.time.Duration;
import java.util.Map;
import java.util.SplittableRandom;

/** A real VoltDB with a table of accounts that it exports, and the settings of its mirror. */
final class MirroredVolt {
  private static final String DDL =
      """
      CREATE TABLE accounts EXPORT TO TARGET lake ON INSERT, UPDATE, DELETE (
        id BIGINT NOT NULL PRIMARY KEY, balance BIGINT, status VARCHAR(8));
      PARTITION TABLE accounts ON COLUMN id;
      """;

  private MirroredVolt() {}

  /** Returns once the lake has the export of so many accounts. */
  static BenchVolt start(BenchLake lake, Trial trial, long rows) {
    BenchVolt volt = BenchVolt.feeding(lake, trial, Duration.ofSeconds(1));
    volt.cluster().ddl(DDL);
    try (Inserts inserts =
        new Inserts(
            volt.cluster(), "ACCOUNTS.insert", id -> new Object[] {id, id % 1000, "open"})) {
      inserts.add(rows);
    }
    volt.flush();
    volt.awaitAcknowledged(rows);
    return volt;
  }

  /** Transactions that each update one account, chosen at random. */
  static Inserts updates(BenchVolt volt, long rows) {
    SplittableRandom random = new SplittableRandom(1);
    return new Inserts(
        volt.cluster(), "ACCOUNTS.upsert", n -> new Object[] {random.nextLong(rows), n, "open"});
  }

  static Map<String, String> settings(BenchVolt volt) {
    return Map.of(
        "volt.servers",
        volt.cluster().address(),
        "stream.accounts.mirror",
        "true",
        "mirror.deletion.vectors",
        "true",
        "cut.interval",
        "1s",
        "mirror.interval",
        "1s");
  }

  /** Starts the daemon again with a mirror, and returns the seconds until that is loaded. */
  static double load(BenchLake lake, BenchVolt volt, long rows) {
    lake.daemon().process().terminate();
    lake.set(settings(volt)).set(Map.of("sync.rate", "0")).start();
    Stopwatch loading = Stopwatch.start();
    LogTail mirror = new LogTail(lake.table(MirrorFeed.MIRROR));
    while (mirror.rows() < rows) {
      if (!lake.daemon().isAlive() || loading.seconds() > 600) {
        throw new ClusterException(
            "the mirror was not loaded; see " + lake.daemon().process().log());
      }
      Waiting.pause(Duration.ofMillis(20));
      mirror.poll();
    }
    double seconds = loading.seconds();
    long found = lake.table(MirrorFeed.MIRROR).latest().count();
    if (found != rows) {
      throw new WrongTableException("the mirror has " + found + " rows, in place of " + rows);
    }
    return seconds;
  }
}
