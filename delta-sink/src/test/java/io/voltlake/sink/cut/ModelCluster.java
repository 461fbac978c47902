package io.voltlake.sink.cut;

import io.voltlake.sink.cut.ExportStatistics.Replica;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * VoltDB's export buffers on three nodes with skewed clocks, where each partition has two replicas.
 * Replicas work through one serial order at their own pace, also while statistics are gathered, and
 * they flush on a barrier, on the timer and when a block is full.
 */
final class ModelCluster implements Database {
  private static final int PARTITIONS = 3;
  private static final long FLUSH_MILLIS = 200;

  /** What the cluster is up against. */
  record Hazards(int slowMillis, int skewMillis, int rowBytes, int barrierPercent) {
    static Hazards random(Random random) {
      return new Hazards(
          random.nextBoolean() ? 2 : 40,
          random.nextBoolean() ? 0 : 300,
          random.nextBoolean() ? 100 : 300_000,
          random.nextBoolean() ? 0 : 10);
    }
  }

  /** Rows for each partition, stamped when it was queued. A barrier has none, and flushes. */
  private record Transaction(int[] rows, long stamp, boolean barrier) {}

  private final class Site {
    final int partition;
    final int host;
    int executed;
    long committed;
    long flushed;
    long blockStamp;

    Site(int partition, int host) {
      this.partition = partition;
      this.host = host;
    }

    void execute() {
      Transaction next = order.get(executed++);
      for (int row = 0; row < next.rows()[partition]; row++) {
        if ((committed - flushed + 1) * hazards.rowBytes() > 2 << 20) {
          flushed = committed;
        }
        blockStamp = committed == flushed ? next.stamp() : blockStamp;
        committed++;
      }
      flushed = next.barrier() ? committed : flushed;
    }

    void tick() {
      flushed = clock(host) - blockStamp > FLUSH_MILLIS ? committed : flushed;
    }
  }

  private final Random random;
  private final Hazards hazards;
  private final long[] skew = new long[PARTITIONS];
  private final List<Transaction> order = new ArrayList<>();
  private final List<Site> sites = new ArrayList<>();
  private long now = 1_000_000;

  ModelCluster(Random random, Hazards hazards) {
    this.random = random;
    this.hazards = hazards;
    for (int partition = 0; partition < PARTITIONS; partition++) {
      skew[partition] = random.nextInt(hazards.skewMillis() + 1);
      sites.add(new Site(partition, partition));
      sites.add(new Site(partition, (partition + 1) % PARTITIONS));
    }
  }

  /** Lets some time pass, in which clients queue transactions and some sites run some. */
  void work() {
    now += random.nextInt(hazards.slowMillis());
    if (random.nextInt(100) < hazards.barrierPercent()) {
      queue(new int[PARTITIONS], true);
    } else if (random.nextInt(3) == 0) {
      queue(IntStream.range(0, PARTITIONS).map(any -> random.nextInt(3)).toArray(), false);
    }
    // Replicas run in step half of the time, so that their agreement alone proves little.
    int partition = random.nextInt(PARTITIONS);
    boolean both = random.nextBoolean();
    int steps = random.nextInt(8);
    for (Site site : sites) {
      if (site.partition == partition && (both || random.nextBoolean())) {
        for (int step = 0; step < steps && site.executed < order.size(); step++) {
          site.execute();
        }
        site.tick();
      }
    }
  }

  int transactions() {
    return order.size();
  }

  /** Whether the counts are those after a prefix of the order that has at least so many. */
  boolean isPrefix(Map<Source, Long> counts, int atLeast) {
    long[] wanted = counts.values().stream().mapToLong(Long::longValue).toArray();
    long[] sums = new long[PARTITIONS];
    for (int length = 1; length <= order.size(); length++) {
      int[] rows = order.get(length - 1).rows();
      Arrays.setAll(sums, partition -> sums[partition] + rows[partition]);
      if (length >= atLeast && Arrays.equals(sums, wanted)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public ExportLayout layout() {
    return new ExportLayout(
        "1",
        PARTITIONS,
        Duration.ofMillis(FLUSH_MILLIS),
        Map.of("s", new ExportLayout.Stream(false, hazards.rowBytes())));
  }

  @Override
  public ExportStatistics statistics() {
    List<Replica> replicas = new ArrayList<>();
    long[] clocks = IntStream.range(0, PARTITIONS).mapToLong(this::clock).toArray();
    for (Site site : sites) {
      if (random.nextInt(3) == 0) {
        work();
      }
      Source source = new Source("s", site.partition);
      long clock = 1000 * clocks[site.host];
      replicas.add(
          new Replica(source, "lake", site.host, clock, site.flushed, 0, 0, 0, true, false));
    }
    return new ExportStatistics(1, replicas);
  }

  @Override
  public void barrier() {
    run(true);
  }

  @Override
  public void fence() {
    run(false);
  }

  private void run(boolean barrier) {
    queue(new int[PARTITIONS], barrier);
    int end = order.size();
    while (sites.stream().anyMatch(site -> site.executed < end)) {
      work();
    }
  }

  private void queue(int[] rows, boolean barrier) {
    order.add(new Transaction(rows, clock(random.nextInt(PARTITIONS)), barrier));
  }

  private long clock(int host) {
    return now + skew[host];
  }
}
