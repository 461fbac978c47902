package io.voltlake.sink.retract;

import io.voltlake.sink.commit.RewindRule;
import io.voltlake.sink.commit.RewindRule.Span;
import io.voltlake.sink.retract.LivePositions.Position;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Decides about one partition, from its rows and from what VoltDB or the operator says.
 *
 * @param boundary absent if nothing shows that there was a recovery
 */
record PartitionPlanner(
    long partition,
    PartitionSummary summary,
    RewindRule rule,
    Optional<RecoveryBoundary> boundary,
    Evidence evidence) {

  Verdict verdict() {
    Optional<Position> live = evidence.live().flatMap(volt -> volt.of(partition));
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
        rule.spans(), rule.spans().isEmpty() ? "no number is reused" : "numbers are reused");
  }

  private Verdict askVolt(Position volt) {
    boolean behind = volt.micros() > summary.latest();
    if (behind && (quiet() || volt.sequence() < end())) {
      return Verdict.refused(
          "VoltDB exported a row at %s that is not in the table: the route has not caught up. Try again when it has"
              .formatted(PartitionPlan.instant(volt.micros())));
    }
    if (quiet()
        && given().filter(last -> last != volt.sequence() && !startsSpan(last)).isPresent()) {
      return Verdict.refused(
          "VoltDB is at %d, which --position contradicts".formatted(volt.sequence()));
    }
    if (volt.sequence() < end()) {
      return after(volt.sequence(), "VoltDB is at " + volt.sequence());
    }
    if (rule.tail().isPresent() && volt.sequence() > end() && !behind) {
      return Verdict.refused(
          "VoltDB is at %d but its new rows in the table end at %d: the route has not caught up. Try again when it has"
              .formatted(volt.sequence(), end()));
    }
    return rule.spans().isEmpty()
        ? Verdict.settled(List.of(), "VoltDB is at " + volt.sequence())
        : fromRows();
  }

  private Verdict askOperator(long last) {
    if (last >= end() && rule.spans().isEmpty()) {
      return Verdict.settled(List.of(), "the position given is " + last);
    }
    if (boundary.isEmpty()) {
      return Verdict.refused(
          "no rewind shows, so the rows after %d could as well be new. If they are not, add --recovered-at TIME"
              .formatted(last));
    }
    if (quiet() && last < end()) {
      return boundary.get().hasOldRowAfter(last)
          ? after(last, "the position given is " + last)
          : Verdict.refused(unclearAfter(last));
    }
    return startsSpan(last) || last >= Math.min(end(), boundary.get().lastBefore())
        ? fromRows()
        : Verdict.refused(
            "the rows since the recovery start at %d, which --position contradicts"
                .formatted(boundary.get().firstAfter()));
  }

  private Optional<String> doubt(Verdict verdict, Optional<Position> live) {
    boolean fromOne =
        verdict.spans().stream()
            .anyMatch(
                span ->
                    span.first() <= 1
                        || (summary.restartedAfter(span.upTo())
                            && !given().equals(Optional.of(span.first() - 1))));
    if (fromOne && !given().equals(Optional.of(0L))) {
      return Optional.of(
          ("the sequence starts again at 1, which is a recreated stream or a restore as likely as a"
                  + " recovery. To keep the older rows, give --since TIME of that event; if VoltDB"
                  + " did lose them all, --position %d=0")
              .formatted(partition));
    }
    if (rule.tailInDoubt() && live.filter(volt -> volt.sequence() <= end()).isEmpty()) {
      return Optional.of(unclearAfter(end()));
    }
    return given().isPresent() ? Optional.empty() : undelivered(live);
  }

  private static String unclearAfter(long sequence) {
    return "the times of the rows after %d do not show on which side of the recovery they are. Give --volt HOST:PORT, or --recovered-at TIME"
        .formatted(sequence);
  }

  private Optional<String> undelivered(Optional<Position> live) {
    return rule.awaited()
        .filter(sequence -> live.isEmpty() || sequence <= live.get().sequence())
        .or(() -> boundary.filter(RecoveryBoundary::open).map(open -> open.lastBefore() + 1))
        .map(
            sequence ->
                ("the new row %d has not arrived, though later ones have: the route has not caught"
                        + " up. Try again when it has; if the row is lost, give --position"
                        + " %d=LAST_SURVIVOR")
                    .formatted(sequence, partition));
  }

  private Verdict after(long last, String reason) {
    Optional<Span> beyond = boundary.orElseThrow().beyond(last);
    if (beyond.isEmpty()) {
      return Verdict.refused(
          reason
              + ", but the table has later rows from since it started. Either the stream was"
              + " created again, or this is another database");
    }
    return Verdict.settled(Stream.concat(rule.spans().stream(), beyond.stream()).toList(), reason);
  }

  private boolean startsSpan(long last) {
    return rule.spans().stream().anyMatch(span -> span.first() == last + 1);
  }

  /** The last number that the table's rows alone show to stand. */
  private long end() {
    return rule.tail().map(tail -> tail.first() - 1).orElse(summary.last());
  }

  private boolean quiet() {
    return boundary.filter(RecoveryBoundary::quiet).isPresent();
  }

  private Optional<Long> given() {
    return Optional.ofNullable(evidence.positions().get(partition));
  }
}
