package io.voltlake.sink.commit;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of one partition that recoveries rolled back. The ledger, retraction and the
 * current-state SQL all follow this rule.
 *
 * <pre>
 * sequence   1  2  3  4  5
 * before     a  b  c  d  e     the snapshot was taken after b
 * after            f  g        c and d are replaced; e, the tail, is rolled back too
 * </pre>
 *
 * <p>Of rows that share a number, the newest stands. A row whose number is used once is judged by
 * its export time: e is in the tail because it is clearly older than g. Had it followed g, it would
 * be a row of the recovered database.
 */
public final class RewindRule {
  /** How far export times are taken to fall between two recoveries, in microseconds. */
  public static final long SLACK = 3_000_000;

  /** How far the times of neighbouring rows in one run of the ledger may differ. */
  static final long JITTER = 2_000_000;

  /** In place of the time of a row that does not exist. */
  public static final long ABSENT = Long.MIN_VALUE;

  /** The rows numbered {@code first} to {@code last} and not exported after {@code upTo}. */
  public record Span(long first, long last, long upTo) {
    public boolean covers(long sequence, long micros) {
      return first <= sequence && sequence <= last && micros <= upTo;
    }
  }

  private final OptionalLong recoveredAt;
  private final List<Span> spans = new ArrayList<>();
  private final List<Long> renumberedAt = new ArrayList<>();
  private long oldestKept;
  private @Nullable Span stragglers;
  private @Nullable Span awaited;

  private long before = ABSENT;
  private long after = ABSENT;
  private long afterBegan;
  private @Nullable Span tail;

  /** {@code recoveredAt} is a time at which the database was down, if one is known. */
  public RewindRule(OptionalLong recoveredAt) {
    this.recoveredAt = recoveredAt;
  }

  /** Given a time from before a recovery and one from after, the time below which rows are old. */
  public static long divide(long before, long after) {
    return Math.max(before + (after - before + 1) / 2, after - SLACK);
  }

  /** Takes the next number in use, with the times of its newest row and of the one before that. */
  public void add(long sequence, long replaced, long newest) {
    if (replaced != ABSENT) {
      reused(sequence, replaced, newest);
    } else if (!spans.isEmpty()) {
      usedOnce(sequence, newest);
    }
  }

  /** A span grows for as long as one time still parts all its old rows from all its new ones. */
  private void reused(long sequence, long replaced, long newest) {
    Span open = spans.isEmpty() ? null : spans.get(spans.size() - 1);
    long upTo = open == null ? replaced : Math.max(open.upTo(), replaced);
    if (open != null && upTo < Math.min(oldestKept, newest)) {
      oldestKept = Math.min(oldestKept, newest);
      if (stragglers != null && stragglers.upTo() < oldestKept) {
        upTo = Math.max(upTo, stragglers.upTo());
        awaited = awaited == null ? stragglers : awaited;
      }
      spans.set(spans.size() - 1, new Span(open.first(), sequence, upTo));
    } else {
      oldestKept = newest;
      spans.add(new Span(sequence, sequence, replaced));
      renumberedAt.add(newest);
    }
    stragglers = null;
    before = Math.max(before, replaced);
    if (newest >= after) {
      after = newest;
      afterBegan = oldestKept;
    }
    followTail(sequence, newest);
  }

  private void usedOnce(long sequence, long micros) {
    if (micros < divide(spans.get(spans.size() - 1).upTo(), oldestKept)) {
      stragglers = extend(stragglers, sequence, micros);
    } else {
      oldestKept = Math.min(oldestKept, micros);
    }
    followTail(sequence, micros);
  }

  private void followTail(long sequence, long micros) {
    long divide = dated() ? recoveredAt.orElseThrow() : divide(before, after);
    if (micros >= (dated() ? divide : after)) {
      tail = null;
    } else if (tail != null || micros < divide) {
      tail = extend(tail, sequence, micros);
    }
  }

  private boolean dated() {
    return recoveredAt.stream().anyMatch(time -> before < time && time <= after);
  }

  private static Span extend(@Nullable Span span, long sequence, long micros) {
    return span == null
        ? new Span(sequence, sequence, micros)
        : new Span(span.first(), sequence, Math.max(span.upTo(), micros));
  }

  /** The rows that were rolled back. */
  public List<Span> spans() {
    return Stream.concat(spans.stream(), Stream.ofNullable(tail)).toList();
  }

  public Optional<Span> tail() {
    return Optional.ofNullable(tail);
  }

  /** Whether the tail's times run into those of the rows that followed the recovery. */
  public boolean tailOverlaps() {
    return tail != null && !dated() && tail.upTo() >= Math.min(afterBegan, divide(before, after));
  }

  /** Old rows among reused numbers, whose successors have not arrived. */
  public Optional<Span> awaited() {
    return Optional.ofNullable(awaited).filter(rows -> tail == null || rows.first() < tail.first());
  }

  /** Times of some rows that are known to follow a recovery. */
  public LongStream timesAfterRecoveries() {
    return LongStream.concat(
        renumberedAt.stream().mapToLong(Long::longValue),
        spans.isEmpty() ? LongStream.empty() : LongStream.of(after));
  }
}
