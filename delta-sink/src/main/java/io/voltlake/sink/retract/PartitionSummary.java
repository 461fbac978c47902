package io.voltlake.sink.retract;

import static java.util.Objects.requireNonNull;

import io.voltlake.sink.commit.RewindRule;
import java.util.BitSet;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What one pass over a partition shows. It needs a bit a number only where numbers are missing. */
final class PartitionSummary {
  static final long NONE = Long.MAX_VALUE;
  private static final int PAGE_BITS = 16;
  private static final int PAGE = 1 << PAGE_BITS;

  private static final class Page {
    @Nullable BitSet seenUnlessAll = new BitSet();
    int count;
  }

  private final NavigableMap<Long, Page> pages = new TreeMap<>();
  private long last = Long.MIN_VALUE;
  private long latest = Long.MIN_VALUE;
  private long firstReused = NONE;
  private long newestAtOne = Long.MIN_VALUE;

  void add(long sequence, long micros) {
    last = Math.max(last, sequence);
    latest = Math.max(latest, micros);
    if (sequence == 1) {
      newestAtOne = Math.max(newestAtOne, micros);
    }
    Page page = pages.computeIfAbsent(sequence >> PAGE_BITS, unused -> new Page());
    BitSet seen = page.seenUnlessAll;
    int bit = (int) (sequence & (PAGE - 1));
    if (seen == null || seen.get(bit)) {
      firstReused = Math.min(firstReused, sequence);
    } else if (++page.count == PAGE) {
      page.seenUnlessAll = null;
    } else {
      seen.set(bit);
    }
  }

  long last() {
    return last;
  }

  long latest() {
    return latest;
  }

  /** The lowest number that two rows share, or {@link #NONE}. */
  long firstReused() {
    return firstReused;
  }

  /** Whether number 1 may have been given out in a later life than a rolled-back row. */
  boolean restartedAfter(long rolledBackAt) {
    return newestAtOne >= rolledBackAt + RewindRule.OUTAGE;
  }

  /**
   * Moves forward over any long stretch of numbers with no row. {@code sequence} must not be past
   * the last.
   */
  long skipHole(long sequence) {
    return Math.max(sequence, requireNonNull(pages.ceilingKey(sequence >> PAGE_BITS)) << PAGE_BITS);
  }
}
