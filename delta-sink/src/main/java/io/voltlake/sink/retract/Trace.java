package io.voltlake.sink.retract;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows a partition's sequence numbers upwards and finds what recoveries left behind. Of rows
 * that share a number, all but the newest were rolled back. So was the tail: the older rows beyond
 * the point that the recovered database has reached. The current-state view applies the same rule.
 */
final class Trace {
  /** Numbers sorted at once: 16 MB of timestamps. */
  static final int WINDOW = 1 << 20;

  private static final long ABSENT = Long.MIN_VALUE;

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

  private Trace(OptionalLong recoveredAt) {
    this.recoveredAt = recoveredAt;
  }

  static Trace of(
      Identities identities, long partition, Survey survey, OptionalLong recoveredAt, int window)
      throws IOException {
    Trace trace = new Trace(recoveredAt);
    long next = survey.firstReused();
    while (next != Survey.NONE) {
      long from = survey.skipHole(next);
      int size = (int) Math.min(window - 1, survey.last() - from) + 1;
      trace.follow(identities, partition, from, size);
      next = from + size - 1 == survey.last() ? Survey.NONE : from + size;
    }
    return trace;
  }

  private void follow(Identities identities, long partition, long from, int size)
      throws IOException {
    long[] newest = new long[size];
    long[] replaced = new long[size];
    Arrays.fill(newest, ABSENT);
    Arrays.fill(replaced, ABSENT);
    long to = from + size - 1;
    identities.scan(
        partition,
        from,
        to,
        (rowPartition, sequence, micros) -> {
          if (rowPartition == partition && from <= sequence && sequence <= to) {
            int at = (int) (sequence - from);
            if (micros != newest[at]) {
              replaced[at] = Math.max(replaced[at], Math.min(newest[at], micros));
              newest[at] = Math.max(newest[at], micros);
            }
          }
        });
    for (int at = 0; at < size; at++) {
      if (replaced[at] != ABSENT) {
        reused(from + at, replaced[at], newest[at]);
      } else if (newest[at] != ABSENT && !spans.isEmpty()) {
        usedOnce(from + at, newest[at]);
      }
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
    if (micros < ExportClock.divide(spans.get(spans.size() - 1).upTo(), oldestKept)) {
      stragglers = extend(stragglers, sequence, micros);
    } else {
      oldestKept = Math.min(oldestKept, micros);
    }
    followTail(sequence, micros);
  }

  private void followTail(long sequence, long micros) {
    long divide = dated() ? recoveredAt.orElseThrow() : ExportClock.divide(before, after);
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
  List<Span> spans() {
    return Stream.concat(spans.stream(), Stream.ofNullable(tail)).toList();
  }

  Optional<Span> tail() {
    return Optional.ofNullable(tail);
  }

  /** Whether the tail's times run into those of the rows that followed the recovery. */
  boolean tailOverlaps() {
    return tail != null
        && !dated()
        && tail.upTo() >= Math.min(afterBegan, ExportClock.divide(before, after));
  }

  /** Old rows among reused numbers, whose successors have not arrived. */
  Optional<Span> awaited() {
    return Optional.ofNullable(awaited).filter(rows -> tail == null || rows.first() < tail.first());
  }

  /** Times of some rows that are known to follow a recovery. */
  LongStream timesAfterRecoveries() {
    return LongStream.concat(
        renumberedAt.stream().mapToLong(Long::longValue),
        spans.isEmpty() ? LongStream.empty() : LongStream.of(after));
  }
}
