package io.voltlake.sink.retract;

import io.voltlake.sink.retract.LivePositions.Position;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All the evidence about one partition, and what follows from it.
 *
 * @param crossing absent if nothing shows that there was a recovery
 */
record PartitionCase(
    long partition, Survey survey, Trace trace, Optional<Crossing> crossing, Testimony testimony) {

  Verdict verdict() {
    Optional<Position> live = testimony.live().flatMap(volt -> volt.of(partition));
    Verdict verdict;
    if (live.isPresent()) {
      verdict = askVolt(live.get());
    } else if (given().isPresent()) {
      verdict = askOperator(given().get());
    } else {
      verdict = readRows();
    }
    return verdict.refused() ? verdict : doubt(verdict, live).map(Verdict::refused).orElse(verdict);
  }

  private Verdict readRows() {
    if (quiet()) {
      return Verdict.refused(
          ("no row has come since the recovery, so the table cannot show how many of its rows, up"
                  + " to %d, survived. Give --volt HOST:PORT, or --position %d=LAST_SURVIVOR")
              .formatted(end(), partition));
    }
    return fromRows();
  }

  private Verdict fromRows() {
    return Verdict.settled(
        trace.spans(), trace.spans().isEmpty() ? "no number is reused" : "numbers are reused");
  }

  private Verdict askVolt(Position volt) {
    boolean behind = volt.micros() > survey.latest();
    if (behind && (quiet() || volt.sequence() < end())) {
      return Verdict.refused(
          "VoltDB exported a row at %s that is not in the table: the route has not caught up. Try again when it has"
              .formatted(ExportClock.instant(volt.micros())));
    }
    if (quiet()
        && given().filter(last -> last != volt.sequence() && !startsSpan(last)).isPresent()) {
      return Verdict.refused(
          "VoltDB is at %d, which --position contradicts".formatted(volt.sequence()));
    }
    if (volt.sequence() < end()) {
      return after(volt.sequence(), "VoltDB is at " + volt.sequence());
    }
    if (trace.tail().isPresent() && volt.sequence() > end() && !behind) {
      return Verdict.refused(
          "VoltDB is at %d but its new rows in the table end at %d: the route has not caught up. Try again when it has"
              .formatted(volt.sequence(), end()));
    }
    return trace.spans().isEmpty()
        ? Verdict.settled(List.of(), "VoltDB is at " + volt.sequence())
        : fromRows();
  }

  private Verdict askOperator(long last) {
    if (last >= end() && trace.spans().isEmpty()) {
      return Verdict.settled(List.of(), "the position given is " + last);
    }
    if (crossing.isEmpty()) {
      return Verdict.refused(
          "no rewind shows, so the rows after %d could as well be new. If they are not, add --recovered-at TIME"
              .formatted(last));
    }
    if (quiet() && last < end()) {
      return after(last, "the position given is " + last);
    }
    return startsSpan(last) || last >= Math.min(end(), crossing.get().lastBefore())
        ? fromRows()
        : Verdict.refused(
            "the rows since the recovery start at %d, which --position contradicts"
                .formatted(crossing.get().firstAfter()));
  }

  private Optional<String> doubt(Verdict verdict, Optional<Position> live) {
    boolean fromOne =
        survey.restarted() || verdict.spans().stream().anyMatch(span -> span.first() <= 1);
    if (!verdict.spans().isEmpty() && fromOne && !given().equals(Optional.of(0L))) {
      return Optional.of(
          ("the sequence starts again at 1, which is a recreated stream or a restore as likely as a"
                  + " recovery. To keep the older rows, give --since TIME of that event; if VoltDB"
                  + " did lose them all, --position %d=0")
              .formatted(partition));
    }
    if (trace.tailOverlaps() && live.filter(volt -> volt.sequence() <= end()).isEmpty()) {
      return Optional.of(
          "the times of the rows after %d do not show on which side of the recovery they are. Give --recovered-at TIME"
              .formatted(end()));
    }
    return given().isPresent() ? Optional.empty() : undelivered();
  }

  private Optional<String> undelivered() {
    return trace
        .awaited()
        .map(Span::first)
        .or(() -> crossing.filter(Crossing::open).map(open -> open.lastBefore() + 1))
        .map(
            sequence ->
                ("the new row %d has not arrived, though later ones have: the route has not caught"
                        + " up. Try again when it has; if the row is lost, give --position"
                        + " %d=LAST_SURVIVOR")
                    .formatted(sequence, partition));
  }

  private Verdict after(long last, String evidence) {
    Optional<Span> beyond = crossing.orElseThrow().beyond(last);
    if (beyond.isEmpty()) {
      return Verdict.refused(
          evidence
              + ", but the table has later rows from since it started. Either the stream was"
              + " created again, or this is another database");
    }
    return Verdict.settled(
        Stream.concat(trace.spans().stream(), beyond.stream()).toList(), evidence);
  }

  private boolean startsSpan(long last) {
    return trace.spans().stream().anyMatch(span -> span.first() == last + 1);
  }

  /** The last number that the table's rows alone show to stand. */
  private long end() {
    return trace.tail().map(tail -> tail.first() - 1).orElse(survey.last());
  }

  private boolean quiet() {
    return crossing.filter(Crossing::quiet).isPresent();
  }

  private Optional<Long> given() {
    return Optional.ofNullable(testimony.positions().get(partition));
  }
}
