package io.voltlake.sink.commit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.stream.IntStream;

/** The identities that one partition brings to a commit, and where their rows are in it. */
final class Arrivals {
  private final long partition;
  private long[] sequences = new long[64];
  private long[] timestamps = new long[64];
  private int[] rows = new int[64];
  private int size;
  private boolean ascending = true;

  Arrivals(long partition) {
    this.partition = partition;
  }

  void add(long sequence, long timestamp, int row) {
    if (size == rows.length) {
      sequences = Arrays.copyOf(sequences, 2 * size);
      timestamps = Arrays.copyOf(timestamps, 2 * size);
      rows = Arrays.copyOf(rows, 2 * size);
    }
    ascending &= size == 0 || sequences[size - 1] < sequence;
    sequences[size] = sequence;
    timestamps[size] = timestamp;
    rows[size++] = row;
  }

  /** Sorts by sequence number, and clears the rows whose identity an earlier row has. */
  void sortAndDropRepeats(BitSet fresh) {
    if (ascending) {
      return;
    }
    int[] order = orderBySequence();
    sequences = inOrder(sequences, order);
    timestamps = inOrder(timestamps, order);
    int[] oldRows = rows;
    Arrays.setAll(order, i -> oldRows[order[i]]);
    rows = order;
    for (int start = 0, end; start < size; start = end) {
      end = endOfNumber(start);
      if (end - start > 1) {
        Set<Long> seen = new HashSet<>();
        IntStream.range(start, end)
            .filter(i -> !seen.add(timestamps[i]))
            .forEach(i -> fresh.clear(rows[i]));
      }
    }
  }

  private static long[] inOrder(long[] values, int[] order) {
    long[] ordered = new long[order.length];
    for (int i = 0; i < order.length; i++) {
      ordered[i] = values[order[i]];
    }
    return ordered;
  }

  /** A stable sort with no boxing: each key is a row's rank above its index. */
  private int[] orderBySequence() {
    LongSummaryStatistics bounds = Arrays.stream(sequences, 0, size).summaryStatistics();
    boolean narrow = bounds.getMax() - bounds.getMin() <= Integer.MAX_VALUE;
    long[] sorted = narrow ? new long[0] : Arrays.stream(sequences, 0, size).sorted().toArray();
    long[] keys = new long[size];
    for (int i = 0; i < size; i++) {
      long rank =
          narrow ? sequences[i] - bounds.getMin() : Arrays.binarySearch(sorted, sequences[i]);
      keys[i] = rank << Integer.SIZE | i;
    }
    Arrays.sort(keys);
    return Arrays.stream(keys).mapToInt(key -> (int) key).toArray();
  }

  /** For each run that may hold some of the fresh rows, the bounds of those rows. */
  List<IdentityRange> suspects(List<Run> held, BitSet fresh) {
    List<IdentityRange> suspects = new ArrayList<>();
    for (Run run : held) {
      Run bounds = null;
      for (int i = firstAtLeast(run.first()); i < size && sequences[i] <= run.last(); i++) {
        if (fresh.get(rows[i]) && run.mayHold(sequences[i], timestamps[i])) {
          Run row = Run.of(sequences[i], timestamps[i]);
          bounds = bounds == null ? row : bounds.merge(row);
        }
      }
      if (bounds != null) {
        suspects.add(
            new IdentityRange(
                partition,
                partition,
                bounds.first(),
                bounds.last(),
                bounds.earliest(),
                bounds.latest()));
      }
    }
    return suspects;
  }

  /** Clears the rows within a run in which no number is missing. */
  void dropWithin(Run run, BitSet fresh) {
    for (int i = firstAtLeast(run.first()); i < size && sequences[i] <= run.last(); i++) {
      if (run.mayHold(sequences[i], timestamps[i])) {
        fresh.clear(rows[i]);
      }
    }
  }

  /** Clears the row with this identity, if there is one. */
  void drop(long sequence, long timestamp, BitSet fresh) {
    if (sequence < sequences[0]) {
      return; // Most stored rows are older than any arrival, and need no search.
    }
    for (int i = firstAtLeast(sequence); i < size && sequences[i] == sequence; i++) {
      if (timestamps[i] == timestamp) {
        fresh.clear(rows[i]);
      }
    }
  }

  /**
   * The fresh rows as runs. A row whose number comes twice stands alone, for its timeline to claim.
   */
  List<Run> runs(BitSet fresh) {
    List<Run> runs = new ArrayList<>();
    for (int start = 0, end; start < size; start = end) {
      end = start + 1;
      if (fresh.get(rows[start])) {
        long earliest = timestamps[start];
        long latest = earliest;
        for (; end < size && fresh.get(rows[end]) && continuesRun(end); end++) {
          earliest = Math.min(earliest, timestamps[end]);
          latest = Math.max(latest, timestamps[end]);
        }
        runs.add(new Run(sequences[start], sequences[end - 1], earliest, latest, 0));
      }
    }
    return runs;
  }

  private boolean continuesRun(int i) {
    return sequences[i] - 1 == sequences[i - 1]
        && Math.abs(timestamps[i] - timestamps[i - 1]) <= Timeline.PAUSE
        && (i < 2 || sequences[i - 2] != sequences[i - 1])
        && (i + 1 == size || sequences[i + 1] != sequences[i]);
  }

  private int endOfNumber(int start) {
    int end = start + 1;
    while (end < size && sequences[end] == sequences[start]) {
      end++;
    }
    return end;
  }

  private int firstAtLeast(long sequence) {
    int low = 0;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (sequences[middle] < sequence) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
