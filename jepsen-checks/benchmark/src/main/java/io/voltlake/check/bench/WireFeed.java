package io.voltlake.check.bench;

import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.Waiting;
import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.wire.Credentials;
import io.voltlake.connector.wire.SinkAddress;
import io.voltlake.connector.wire.SinkConnection;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Plays VoltDB's part for one stream: each partition sends a block and waits for the answer. */
final class WireFeed {
  private static final int SMALL_BLOCK_ROWS = 100;

  private final String stream;
  private final AtomicLong events = new AtomicLong();
  private final long[] sequences;

  WireFeed(String stream, int partitions) {
    this.stream = stream;
    this.sequences = new long[partitions];
  }

  /** Feeds of one partition each, for so many streams. */
  static List<WireFeed> many(long streams) {
    return LongStream.range(0, streams).mapToObj(n -> new WireFeed("stream" + n, 1)).toList();
  }

  /** Runs the jobs side by side, each on a thread of its own, until all have ended. */
  static void together(List<Runnable> jobs) {
    jobs.stream()
        .map(job -> CompletableFuture.runAsync(job, work -> new Thread(work, "feed").start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  /** Sends so many rows, shared among the partitions. */
  void send(BenchLake lake, long rows, int blockRows, Samples latencies) {
    AtomicLong left = new AtomicLong(rows);
    send(lake, () -> (int) Math.min(blockRows, left.getAndAdd(-blockRows)), latencies);
  }

  /** Sends so many small blocks, one a period, or later if the last is not yet answered. */
  void sendEvery(Duration period, long blocks, BenchLake lake) {
    AtomicLong sent = new AtomicLong();
    Stopwatch sending = Stopwatch.start();
    IntSupplier paced =
        () -> {
          long early = sent.get() * period.toMillis() - (long) sending.millis();
          Waiting.pause(Duration.ofMillis(Math.max(0, early)));
          return sent.getAndIncrement() < blocks ? SMALL_BLOCK_ROWS : 0;
        };
    send(lake, paced, new Samples());
  }

  /** Each partition sends blocks of the sizes that it is given, until one is not positive. */
  void send(BenchLake lake, IntSupplier blockRows, Samples latencies) {
    together(
        IntStream.range(0, sequences.length)
            .<Runnable>mapToObj(partition -> () -> send(lake, partition, blockRows, latencies))
            .toList());
  }

  void requireExactlyOnce(BenchLake lake) {
    ExactlyOnce.require(lake.table(stream), events.get());
  }

  private void send(BenchLake lake, int partition, IntSupplier blockRows, Samples latencies) {
    SinkAddress address = SinkAddress.parse(lake.daemon().address());
    try (SinkConnection connection = new SinkConnection(address, Duration.ofMinutes(2))) {
      connection.connect(Credentials.open("voltdb"));
      for (int rows = blockRows.getAsInt(); rows > 0; rows = blockRows.getAsInt()) {
        Block block = block(partition, rows);
        Stopwatch waited = Stopwatch.start();
        connection.send(stream, block);
        latencies.add(waited.millis());
      }
    } catch (IOException e) {
      throw new ClusterException("the daemon did not take a block of " + stream + ": " + e, e);
    }
  }

  private Block block(int partition, int rows) {
    BlockBuilder block = new BlockBuilder(Event.SCHEMA);
    long first = events.getAndAdd(rows);
    long now = System.currentTimeMillis() * 1000;
    for (long id = first; id < first + rows; id++) {
      new Event(id).addTo(block, partition, ++sequences[partition], now);
    }
    return block.build();
  }
}
