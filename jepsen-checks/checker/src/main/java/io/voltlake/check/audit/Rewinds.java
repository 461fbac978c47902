package io.voltlake.check.audit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Where each partition's sequence went back, and so in which order its rows really happened. */
final class Rewinds {
  /** Export times jitter, but a recovery takes longer than this many microseconds. */
  private static final long JITTER = 1_000_000;

  private static final int MAX_PER_PARTITION = 1000;

  private final Map<Long, List<Rewind>> byPartition = new HashMap<>();

  /** Rows from {@code sequence} on that were exported before {@code boundary} were undone. */
  private record Rewind(long sequence, long boundary) {}

  /** Records that this row reuses the number of one that was exported at {@code undoneAt}. */
  void add(Identity reuse, long undoneAt) {
    List<Rewind> rewinds = byPartition.computeIfAbsent(reuse.partition(), any -> new ArrayList<>());
    if (rewinds.size() < MAX_PER_PARTITION) {
      long margin = Math.min(JITTER, (reuse.timestamp() - undoneAt) / 2);
      rewinds.add(new Rewind(reuse.sequence(), reuse.timestamp() - margin));
    }
  }

  /** How many of its partition's rewinds came before the row. */
  int era(Identity row) {
    int era = 0;
    for (Rewind rewind : of(row)) {
      era += row.timestamp() >= rewind.boundary() && row.sequence() >= rewind.sequence() ? 1 : 0;
    }
    return era;
  }

  boolean undid(Identity row) {
    for (Rewind rewind : of(row)) {
      if (row.sequence() >= rewind.sequence() && row.timestamp() < rewind.boundary()) {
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
    int eras = Integer.compare(era(row), era(other));
    return eras != 0 ? eras > 0 : row.sequence() >= other.sequence();
  }

  private List<Rewind> of(Identity row) {
    return byPartition.getOrDefault(row.partition(), List.of());
  }
}
