package io.voltlake.sink.cut;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * Decides which cuts of an idle database are worth a commit, where each request costs money. A cut
 * that repeats the one before says only that time has passed. The first such cut is published,
 * since someone may be waiting for it, and after that one in each period.
 *
 * <pre>
 * taken at    :20   :30   :40   :50   1:00   1:10   1:20
 * position     7     9     9     9     9      9      12
 * published   yes   yes   yes   no    yes     no    yes
 * </pre>
 */
public final class IdleCuts {
  private static final Duration LONGEST_PERIOD = Duration.ofMinutes(1);
  private static final int INTERVALS_PER_PERIOD = 6;

  private final long periodMillis;
  private boolean publishedRepeat;

  /** {@code interval} is the time between two cuts. */
  IdleCuts(Duration interval) {
    periodMillis = period(interval).toMillis();
  }

  /** How often an idle database's cuts are published, if one is taken at each interval. */
  public static Duration period(Duration interval) {
    return Collections.min(List.of(LONGEST_PERIOD, interval.multipliedBy(INTERVALS_PER_PERIOD)));
  }

  /** Whether a cut that repeats the last one published can be left out. */
  boolean canSkip(Cut repeat, Cut last) {
    return publishedRepeat
        && !repeat.permanent()
        && periodOf(repeat.completeThrough()) == periodOf(last.completeThrough());
  }

  void published(boolean repeat) {
    publishedRepeat = repeat;
  }

  private long periodOf(Instant time) {
    return time.toEpochMilli() / periodMillis;
  }
}
