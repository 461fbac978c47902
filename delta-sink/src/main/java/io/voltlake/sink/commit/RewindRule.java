package io.voltlake.sink.commit;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of one partition that recoveries rolled back. Retraction runs this class, the
 * current-state view says the same in SQL, and {@link Timeline} applies it to the ledger's runs.
 *
 * <p>A <em>life</em> of the database lasts from a start to the next crash. Within a life, export
 * times prove no order: a multi-partition transaction is stamped when it is queued, and may run any
 * time later. But no queue outlasts a crash, so every row of a life is newer than every row of the
 * life before, by at least the {@link #OUTAGE}. So only a reused number shows a recovery, and times
 * only say on which side of it a row is.
 *
 * <pre>
 * sequence    3   4   5   6
 * old life   10  11  12  13    times in seconds; the snapshot was taken after number 2
 * new life   60  45
 * </pre>
 *
 * <ol>
 *   <li>Of rows that share a number, the newest stands. The rows of 10 s and 11 s are replaced.
 *   <li>A row that is too close to a replaced row of a lower number for an outage to lie between
 *       them is rolled back too, as the row of 12 s is.
 *   <li>So is the <em>tail</em>: the rows beyond the point that the new life has reached. It starts
 *       where some life begins or ends, and all of it is older than every row known to be new. Here
 *       it is 5 and 6. Had either been exported at 50 s, it would be new, since 45 s is.
 * </ol>
 *
 * <p>Had 5 and 6 been exported at 30 s, they could be the old life's last rows, or rows that waited
 * in the new life's queue. The first is far likelier, so they count as the tail, but {@linkplain
 * #tailInDoubt in doubt} until a newer row follows or the time of the recovery is given.
 *
 * <p>Where rows alone allow two readings, the one with fewer recoveries is taken: the row of 45 s
 * is queued, not left by a life between the two that began exactly where the new one now ends.
 */
public final class RewindRule {
  /** The least time that a recovery takes, in microseconds. */
  public static final long OUTAGE = 3_000_000;

  /** In place of the time of a row that does not exist. */
  public static final long ABSENT = Long.MIN_VALUE;

  private static final long NEVER = Long.MAX_VALUE;

  /** The rows numbered {@code first} to {@code last} and not exported after {@code upTo}. */
  public record Span(long first, long last, long upTo) {
    public boolean covers(long sequence, long micros) {
      return first <= sequence && sequence <= last && micros <= upTo;
    }
  }

  private final OptionalLong recoveredAt;
  private final List<Span> spans = new ArrayList<>();
  private final List<Long> newRowTimes = new ArrayList<>();
  private long oldestKeptInSpan = NEVER;
  private int previousRows = 1;
  private long previousNewest = ABSENT;
  private long latestReplaced = ABSENT;
  private long latestSuccessor = ABSENT;

  /** Rows before this time are certainly old. */
  private long floor = ABSENT;

  /** The oldest row since the number at which a life last began. */
  private long oldestNew = ABSENT;

  private @Nullable Tail tail;
  private @Nullable Span datedTail;
  private long awaited = NEVER;

  /**
   * Rows that look like the tail so far. A later row whose time reaches {@code limit} disproves it.
   */
  private record Tail(Span rows, long limit, boolean certain) {}

  /** {@code recoveredAt} is a time at which the database was down, if one is known. */
  public RewindRule(OptionalLong recoveredAt) {
    this.recoveredAt = recoveredAt;
  }

  /**
   * The time below which a row is certainly from before the recovery that lies between two times.
   * They can be closer than an outage, as when a stream is dropped and created again.
   */
  public static long oldBelow(long before, long after) {
    return before + Math.min(OUTAGE, (after - before + 1) / 2);
  }

  /**
   * Takes the next number in use. Numbers must rise, and may start at the first that is reused.
   *
   * @param rows how many rows have the number
   * @param replaced the export time of the second newest of them, or {@link #ABSENT}
   */
  public void add(long sequence, int rows, long replaced, long newest) {
    boolean old = newest < floor;
    if (old) {
      awaited = Math.min(awaited, sequence);
    }
    followSpans(sequence, old ? newest : replaced, old ? NEVER : newest);
    followTail(sequence, rows, replaced, newest);
    // A life begins here if this number has more rows than the last one. The count stays the same
    // when another life ends here too, but then the time of the replaced row shows it.
    if (rows > previousRows || (replaced != ABSENT && replaced + OUTAGE > previousNewest)) {
      oldestNew = NEVER;
    }
    if (replaced != ABSENT) {
      floor = Math.max(floor, oldBelow(replaced, newest));
      latestReplaced = Math.max(latestReplaced, replaced);
      latestSuccessor = Math.max(latestSuccessor, newest);
    }
    oldestNew = Math.min(oldestNew, newest);
    previousRows = rows;
    previousNewest = newest;
  }

  /** A span grows while all its rolled-back rows are older than all its rows that stand. */
  private void followSpans(long sequence, long newestDropped, long kept) {
    oldestKeptInSpan = Math.min(oldestKeptInSpan, kept);
    if (newestDropped == ABSENT) {
      return;
    }
    int last = spans.size() - 1;
    if (last >= 0 && Math.max(spans.get(last).upTo(), newestDropped) < oldestKeptInSpan) {
      spans.set(last, extend(spans.get(last), sequence, newestDropped));
      newRowTimes.set(last, oldestKeptInSpan);
    } else {
      spans.add(extend(null, sequence, newestDropped));
      newRowTimes.add(kept);
      oldestKeptInSpan = kept;
    }
  }

  private void followTail(long sequence, int rows, long replaced, long newest) {
    datedTail = newest < recoveredAt.orElse(ABSENT) ? extend(datedTail, sequence, newest) : null;
    if (tail != null && newest >= tail.limit()) {
      Tail refuted = tail;
      if (rows > previousRows
          && replaced < refuted.limit()
          && recoveredAt.stream()
              .allMatch(time -> refuted.rows().upTo() < time && time <= refuted.limit())) {
        // Both lives go on beyond these rows, so their successors are only late.
        awaited = Math.min(awaited, tail.rows().first());
      }
      tail = null;
    } else if (tail != null) {
      boolean clear = newest < floor || newest + OUTAGE <= tail.limit();
      tail = new Tail(extend(tail.rows(), sequence, newest), tail.limit(), tail.certain() && clear);
    } else if (newest < Math.min(floor, oldestNew)
        || (rows != previousRows && newest + OUTAGE <= oldestNew)) {
      // The number of rows changes where a life begins or ends.
      tail = new Tail(extend(null, sequence, newest), oldestNew, newest < floor);
    }
  }

  private static Span extend(@Nullable Span span, long sequence, long micros) {
    return span == null
        ? new Span(sequence, sequence, micros)
        : new Span(span.first(), sequence, Math.max(span.upTo(), micros));
  }

  /** Whether the time given is that of the last recovery that the numbers show. */
  private boolean dated() {
    return recoveredAt.stream().anyMatch(time -> latestReplaced < time && time <= latestSuccessor);
  }

  /** The rows that were rolled back, the tail among them. */
  public List<Span> spans() {
    return Stream.concat(spans.stream(), tail().stream()).toList();
  }

  public Optional<Span> tail() {
    return dated() ? Optional.ofNullable(datedTail) : Optional.ofNullable(tail).map(Tail::rows);
  }

  /** Whether the tail could as well be new rows that waited in a queue. */
  public boolean tailInDoubt() {
    return !dated() && tail != null && !tail.certain();
  }

  /** The first number whose new row has not arrived, though later ones have. */
  public Optional<Long> awaited() {
    return Optional.of(awaited).filter(number -> number < tail().map(Span::first).orElse(NEVER));
  }

  /** Times of some rows that are known to follow a recovery. */
  public LongStream timesAfterRecoveries() {
    return Stream.concat(newRowTimes.stream(), Stream.of(latestSuccessor))
        .mapToLong(Long::longValue)
        .filter(time -> time != NEVER);
  }
}
