package io.voltlake.check.audit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where each partition's sequence went back, and so in which order its rows really happened. Only a
 * reused number shows a rewind. Times alone never do: a multi-partition transaction is stamped when
 * it is queued, so export times can fall by any amount with no recovery.
 *
 * <pre>
 * sequence    1   2   3   4   5   6
 * before     10  11  12  13  14         3 to 5 were rolled back
 * after              60  61             the recovery lies between second 14 and second 60
 * </pre>
 */
final class Rewinds {
  /** A recovery takes longer than this many microseconds. */
  private static final long SHORTEST_RECOVERY = 1_000_000;

  private static final int MAX_PER_PARTITION = 1000;

  private final Map<Long, List<Rewind>> byPartition = new HashMap<>();

  /** Rows from {@code sequence} on that were exported before {@link #boundary} were undone. */
  private static final class Rewind {
    private final long sequence;
    private long latestBefore;
    private long earliestAfter;

    Rewind(long sequence, long latestBefore, long earliestAfter) {
      this.sequence = sequence;
      this.latestBefore = latestBefore;
      this.earliestAfter = earliestAfter;
    }

    long boundary() {
      return earliestAfter - Math.min(SHORTEST_RECOVERY, (earliestAfter - latestBefore) / 2);
    }

    /** Takes in a row that is on the same side of the recovery as the row before it. */
    void follow(long previous, long time) {
      if (time > latestBefore && time < earliestAfter) {
        if (previous >= boundary()) {
          earliestAfter = time;
        } else if (time < boundary()) {
          latestBefore = time;
        }
      }
    }
  }

  /** Records that this row reuses the number of one that was exported at {@code undoneAt}. */
  void add(Identity reuse, long undoneAt) {
    List<Rewind> rewinds = byPartition.computeIfAbsent(reuse.partition(), any -> new ArrayList<>());
    if (rewinds.size() < MAX_PER_PARTITION) {
      rewinds.add(new Rewind(reuse.sequence(), undoneAt, reuse.timestamp()));
    }
  }

  /**
   * Narrows down when each recovery happened, given the rows of one number and of the next, oldest
   * first. If there are equally many, each row continues the one before it. So a row that waited in
   * a queue stays after the recovery, though it is older than the first row that came after it.
   */
  void follow(List<Identity> previous, List<Identity> next) {
    if (previous.size() == next.size()
        && previous.get(0).sequence() + 1 == next.get(0).sequence()) {
      for (Rewind rewind : of(next.get(0))) {
        for (int i = 0; i < next.size(); i++) {
          rewind.follow(previous.get(i).timestamp(), next.get(i).timestamp());
        }
      }
    }
  }

  /** How many of its partition's rewinds came before the row. */
  private int recoveriesBefore(Identity row) {
    int count = 0;
    for (Rewind rewind : of(row)) {
      count += row.timestamp() >= rewind.boundary() && row.sequence() >= rewind.sequence ? 1 : 0;
    }
    return count;
  }

  boolean undid(Identity row) {
    for (Rewind rewind : of(row)) {
      if (row.sequence() >= rewind.sequence && row.timestamp() < rewind.boundary()) {
        return true;
      }
    }
    return false;
  }

  /** Whether the first row happened after the second. Partitions share only the clock. */
  boolean isAfter(Identity row, Identity other) {
    if (row.partition() != other.partition()) {
      return row.timestamp() >= other.timestamp();
    }
    int order = Integer.compare(recoveriesBefore(row), recoveriesBefore(other));
    return order != 0 ? order > 0 : row.sequence() >= other.sequence();
  }

  private List<Rewind> of(Identity row) {
    return byPartition.getOrDefault(row.partition(), List.of());
  }
}
