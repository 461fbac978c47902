package io.voltlake.sink.retract;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A keyed table that exports its changes as VoltDB does, with snapshots and recoveries. It knows
 * what it holds and which exported rows it has rolled back.
 */
public final class ModelDatabase {
  public static final int PARTITIONS = 3;
  private static final int KEYS = 12;
  private static final int JITTER_MILLIS = 2500;
  private static final int DOWNTIME_MILLIS = 9000;

  /** One exported row. */
  public record Change(int partition, long sequence, long micros, int operation, int id, int val) {}

  private record Stored(int partition, int val) {}

  private record Snapshot(Map<Integer, Stored> rows, List<Change> lineage) {}

  private final Random random;
  private final List<Change> exported = new ArrayList<>();
  private final List<Snapshot> snapshots = new ArrayList<>();
  private Map<Integer, Stored> rows = new HashMap<>();
  private List<Change> lineage = new ArrayList<>();
  private long nowMillis = 1_800_000_000_000L;
  private long recoveredMicros;
  private int nextValue;
  private long startedMillis = nowMillis;
  private boolean queueing;

  /** Every partition starts with a row and a snapshot, so that none ever restarts at 1. */
  public ModelDatabase(Random random) {
    this.random = random;
    touchEveryPartition();
    snapshot();
  }

  /** Work, snapshots and recoveries. Each partition shows each recovery but the last. */
  public ModelDatabase live(int recoveries) {
    for (int life = 0; life < recoveries; life++) {
      touchEveryPartition();
      work(random.nextInt(20));
      if (random.nextBoolean()) {
        snapshot();
      }
      work(random.nextInt(40));
      recover();
    }
    return this;
  }

  /** From now on a transaction may have waited in a queue for any time since the last start. */
  public ModelDatabase withDeepQueue() {
    queueing = true;
    startedMillis = nowMillis;
    return this;
  }

  /** Lets the queue run empty, and then writes a row that has not waited to every partition. */
  public void drainQueue() {
    boolean was = queueing;
    queueing = false;
    nowMillis += JITTER_MILLIS;
    touchEveryPartition();
    queueing = was;
  }

  public void work(int transactions) {
    for (int i = 0; i < transactions; i++) {
      int id = random.nextInt(KEYS);
      transact(id, random.nextInt(KEYS), random.nextInt(PARTITIONS), tick());
    }
  }

  public void touchEveryPartition() {
    for (int partition = 0; partition < PARTITIONS; partition++) {
      put(1, KEYS + nextValue, partition, tick());
    }
  }

  private void transact(int id, int otherId, int partition, long at) {
    Stored old = rows.get(id);
    if (old == null) {
      put(1, id, partition, at);
      return;
    }
    switch (random.nextInt(5)) {
      case 0 -> remove(2, id, at);
      case 1 -> remove(5, id, at);
      case 2 -> {
        remove(2, id, at);
        put(1, id, partition, random.nextBoolean() ? at : tick());
      }
      default -> {
        remove(3, id, at);
        put(4, rows.containsKey(otherId) ? id : otherId, old.partition(), at);
      }
    }
  }

  private long tick() {
    nowMillis += random.nextInt(10) == 0 ? random.nextInt(100_000) : random.nextInt(3);
    if (queueing && random.nextBoolean()) {
      return 1000 * random.nextLong(startedMillis, nowMillis + 1);
    }
    return 1000 * (nowMillis - (random.nextInt(3) == 0 ? random.nextInt(JITTER_MILLIS) : 0));
  }

  private void put(int operation, int id, int partition, long at) {
    rows.put(id, new Stored(partition, ++nextValue));
    export(partition, at, operation, id, nextValue);
  }

  private void remove(int operation, int id, long at) {
    Stored old = rows.remove(id);
    export(old.partition(), at, operation, id, old.val());
  }

  private void export(int partition, long at, int operation, int id, int val) {
    Change change = new Change(partition, position(partition) + 1, at, operation, id, val);
    lineage.add(change);
    exported.add(change);
  }

  private void snapshot() {
    snapshots.add(new Snapshot(Map.copyOf(rows), List.copyOf(lineage)));
  }

  /** Goes back to any snapshot in the database's own past, not only the newest. */
  private void recover() {
    int chosen = random.nextBoolean() ? snapshots.size() - 1 : random.nextInt(snapshots.size());
    snapshots.subList(chosen + 1, snapshots.size()).clear();
    rows = new HashMap<>(snapshots.get(chosen).rows());
    lineage = new ArrayList<>(snapshots.get(chosen).lineage());
    recoveredMicros = 1000 * (nowMillis + 1);
    nowMillis += DOWNTIME_MILLIS + (random.nextBoolean() ? 0 : random.nextInt(3_600_000));
    startedMillis = nowMillis;
  }

  /**
   * Whether some partition now ends exactly where an earlier life of the database began, with as
   * many rows for the number before as for the one after. One life with a deep queue exports the
   * very same rows, so only VoltDB can tell the two apart.
   */
  public boolean looksLikeADeepQueue() {
    return IntStream.range(0, PARTITIONS)
        .anyMatch(
            partition ->
                rowsAt(partition, position(partition))
                    == rowsAt(partition, position(partition) + 1));
  }

  private long rowsAt(int partition, long sequence) {
    return exported.stream()
        .filter(row -> row.partition() == partition && row.sequence() == sequence)
        .count();
  }

  public long startedAt() {
    return recoveredMicros;
  }

  public long position(int partition) {
    return lineage.stream().filter(change -> change.partition() == partition).count();
  }

  /** The time of the partition's newest row since the last recovery, or 0. */
  public long newestSinceRecovery(int partition) {
    return lineage.stream()
        .filter(change -> change.partition() == partition && change.micros() >= recoveredMicros)
        .mapToLong(Change::micros)
        .max()
        .orElse(0);
  }

  /** All that was ever exported, in no order. */
  public List<Change> exported() {
    List<Change> shuffled = new ArrayList<>(exported);
    Collections.shuffle(shuffled, random);
    return shuffled;
  }

  /** The exported rows that were not rolled back. */
  public List<Change> lineage() {
    return List.copyOf(lineage);
  }

  /** The table now, as rows of {@code id|val}. */
  public List<String> table() {
    return rows.entrySet().stream().map(row -> row.getKey() + "|" + row.getValue().val()).toList();
  }
}
