package io.voltlake.sink.simulation;

import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.commit.Rows.Id;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** A database that exports, and that sometimes repeats itself, skips rows or goes back in time. */
final class SimulatedVolt {
  private static final int PARTITIONS = 3;

  private final Random random;
  private final boolean inOrder;
  private final long[] next = {1, 1, 1};
  private final List<List<Id>> waiting = new ArrayList<>();
  private final List<Id> exported = new ArrayList<>();
  private long lastMicros;
  private int rewinds;
  private long skipped;

  /** {@code inOrder} is the direct route; otherwise it is like Kafka or files. */
  SimulatedVolt(Random random, boolean inOrder) {
    this.random = random;
    this.inOrder = inOrder;
  }

  /** Makes one block. Its times do not always rise, and often tie. */
  void transact(long nowMillis) {
    transact(random.nextInt(PARTITIONS), nowMillis);
  }

  private void transact(int partition, long nowMillis) {
    lastMicros = Math.max(lastMicros, nowMillis * 1000);
    List<Id> block = new ArrayList<>();
    for (int rows = 1 + random.nextInt(5); rows > 0; rows--) {
      block.add(new Id(partition, next[partition]++, lastMicros - 1000L * random.nextInt(3)));
    }
    waiting.add(block);
    exported.addAll(block);
  }

  /** Recovers one partition to an earlier point, so that it reuses sequence numbers. */
  void rewind(long nowMillis) {
    int partition = random.nextInt(PARTITIONS);
    if (next[partition] > 1 && skipped == 0) {
      next[partition] = 1 + random.nextLong(next[partition] - 1);
      lastMicros = Math.max(lastMicros, nowMillis * 1000) + 10 * Rows.SECOND;
      rewinds++;
      transact(partition, nowMillis);
    }
  }

  /** Loses rows, as a released export does. Not mixed with rewinds, so that both can be counted. */
  void skip(long nowMillis) {
    if (rewinds == 0) {
      int partition = random.nextInt(PARTITIONS);
      int rows = 1 + random.nextInt(4);
      next[partition] += rows;
      skipped += rows;
      transact(partition, nowMillis);
    }
  }

  /** A few blocks that are not acknowledged, and perhaps some rows again. */
  List<List<Id>> nextDelivery() {
    List<List<Id>> blocks = new ArrayList<>();
    Set<Long> partitions = new HashSet<>();
    for (List<Id> block : waiting) {
      if (inOrder
          ? partitions.add(block.get(0).partition())
          : blocks.size() < 3 && random.nextInt(3) > 0) {
        blocks.add(block);
      }
    }
    if (!exported.isEmpty() && random.nextInt(4) == 0) {
      int from = random.nextInt(exported.size());
      blocks.add(
          exported.stream()
              .skip(from)
              .limit(8)
              .filter(row -> !inOrder || waiting.stream().noneMatch(block -> block.contains(row)))
              .toList());
    }
    return blocks;
  }

  Batch batch(List<Id> rows) {
    return new Batch("orders", List.of(Rows.of(rows)), Map.of(), Batch.CAUGHT_UP, inOrder);
  }

  void acknowledged(List<Id> block) {
    waiting.remove(block);
  }

  boolean isDrained() {
    return waiting.isEmpty();
  }

  Set<Id> exported() {
    return new HashSet<>(exported);
  }

  int rewinds() {
    return rewinds;
  }

  long skipped() {
    return skipped;
  }
}
