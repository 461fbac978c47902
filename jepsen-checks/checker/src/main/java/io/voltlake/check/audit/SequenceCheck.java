package io.voltlake.check.audit;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds repeats, gaps, rewinds and foreign rows in one pass over a table's sorted identities. */
final class SequenceCheck {
  /** A hole that is younger than this is normal on a route that delivers out of order. */
  private static final Duration YOUNG = Duration.ofMinutes(15);

  /** More rows than this with one sequence number are not told apart. */
  private static final int MAX_REUSES = 1000;

  private final AuditReport report;
  private final Optional<Ledger> ledger;
  private final RowCount count;
  private final Instant acceptedBefore;
  private final boolean numbered;
  private final Rewinds rewinds = new Rewinds();

  private final Map<Long, Long> highestSurviving = new HashMap<>();
  private final Map<Long, Long> firstAwaited = new HashMap<>();

  private final Map<Long, Long> passed = new HashMap<>();
  private long awaited;
  private boolean overdue;

  /** Gaps and rewinds have a meaning only in a table that is {@code numbered}. */
  SequenceCheck(
      AuditReport report,
      Optional<Ledger> ledger,
      RowCount count,
      Instant acceptedBefore,
      boolean numbered) {
    this.report = report;
    this.ledger = ledger;
    this.count = count;
    this.acceptedBefore = acceptedBefore;
    this.numbered = numbered;
  }

  void check(Cursor<Identity> rows, Progress progress) {
    check(rows, new Cursor<>(Collections.emptyIterator()), progress);
  }

  /** Numbers that were {@code removed} on purpose are no holes. */
  void check(Cursor<Identity> rows, Cursor<RemovedRows.Stretch> removed, Progress progress) {
    List<Identity> previous = List.of();
    for (long numbers = 0; rows.hasNext(); numbers++) {
      List<Identity> uses = usesOfNextNumber(rows);
      Identity oldest = uses.get(0);
      if (!previous.isEmpty() && previous.get(0).partition() != oldest.partition()) {
        previous = List.of();
      }
      if (numbered) {
        while (removed.hasNext() && removed.peek().start().compareTo(oldest) < 0) {
          passRemoved(removed.next());
        }
        pass(oldest, oldest.sequence());
        rewinds.follow(previous, uses);
        checkReuse(uses, previous);
      }

      if (!rewinds.undid(uses.get(uses.size() - 1))) {
        highestSurviving.merge(oldest.partition(), oldest.sequence(), Math::max);
      }
      previous = uses;
      if (numbers % 65_536 == 0) {
        progress.at("Checking sequence numbers", oldest::toString);
      }
    }

    while (removed.hasNext()) {
      passRemoved(removed.next());
    }
    reportOpenHoles();
  }

  /** Goes on to some numbers that are accounted for, and judges any hole before them. */
  private void pass(Identity start, long last) {
    checkHoleBefore(start, passed.getOrDefault(start.partition(), 0L) + 1);
    passed.merge(start.partition(), last, Math::max);
  }

  /** A row that was rolled back and erased may lie far beyond the numbers that are in use. */
  private void passRemoved(RemovedRows.Stretch stretch) {
    Identity start = stretch.start();
    boolean follows = start.sequence() <= passed.getOrDefault(start.partition(), 0L) + 1;
    if (ledger
        .filter(known -> known.mayHold(start) && (follows || !known.predatesRetraction(start)))
        .isPresent()) {
      pass(start, stretch.last());
      highestSurviving.merge(start.partition(), stretch.last(), Math::max);
    }
  }

  Rewinds rewinds() {
    return rewinds;
  }

  /** Whether the partition's rows go as far as this number, with no hole that may yet close. */
  boolean reaches(long partition, long sequence) {
    return highestSurviving.getOrDefault(partition, 0L) >= sequence
        && firstAwaited.getOrDefault(partition, Long.MAX_VALUE) > sequence;
  }

  /** The distinct rows that have the next sequence number, oldest first. */
  private List<Identity> usesOfNextNumber(Cursor<Identity> rows) {
    Identity first = rows.peek();
    List<Identity> uses = new ArrayList<>(1);
    while (rows.hasNext()
        && rows.peek().sequence() == first.sequence()
        && rows.peek().partition() == first.partition()) {
      Identity row = rows.next();
      int copies = 1;
      for (; rows.hasNext() && rows.peek().equals(row); copies++) {
        rows.next();
      }
      checkRow(row, copies);
      if (uses.size() < MAX_REUSES) {
        uses.add(row);
      }
    }
    return uses;
  }

  private void checkRow(Identity row, int copies) {
    if (copies > 1) {
      add(Fault.REPEATED_ROW, 1, row, "%s is stored %d times", row, copies);
    }
    if (ledger.isPresent() && !count.add(row) && numbered) {
      add(Fault.FOREIGN_ROW, 1, row, "%s is not among the rows that Voltlake took in", row);
    }
  }

  private void checkHoleBefore(Identity next, long first) {
    long rows = next.sequence() - first;
    if (rows <= 0 || (ledger.isPresent() && !ledger.get().mayHold(next))) {
      return;
    }
    long committed = ledger.map(known -> known.committedBefore(first, next)).orElse(0L);
    if (committed < rows && ledger.isPresent() && ledger.get().isOpenBefore(next)) {
      // RowCount reports whatever part of this hole was committed.
      firstAwaited.putIfAbsent(next.partition(), first);
      awaited += rows - committed;
      overdue |= next.exportedAt().isBefore(Instant.now().minus(YOUNG));
    } else {
      count.reportedAsGap(next.partition(), first, next.sequence() - 1);
      String text = "partition %d lacks sequence numbers %d to %d, exported before %s";
      add(
          Fault.GAP,
          Math.max(rows, committed),
          next,
          text,
          next.partition(),
          first,
          first + rows - 1,
          next.exportedAt());
    }
  }

  /** A rewind starts where a number has more rows than the number before it. */
  private void checkReuse(List<Identity> uses, List<Identity> previous) {
    int fresh = uses.size() - Math.max(1, previous.size());
    if (fresh <= 0) {
      return;
    }
    // The rows that continue the earlier number's are those nearest to them in time.
    List<Identity> starts =
        uses.stream()
            .skip(1)
            .sorted(Comparator.comparingLong(use -> -distanceInTime(use, previous)))
            .limit(fresh)
            .toList();
    for (Identity start : starts) {
      rewinds.add(start, uses.get(uses.indexOf(start) - 1).timestamp());
      String text =
          "partition %d went back to sequence %d at %s. VoltDB recovered to an earlier point, or"
              + " the stream was made anew; see voltlake retract";
      add(Fault.REWIND, 0, start, text, start.partition(), start.sequence(), start.exportedAt());
    }
  }

  private static long distanceInTime(Identity row, List<Identity> others) {
    return others.stream()
        .mapToLong(other -> Math.abs(other.timestamp() - row.timestamp()))
        .min()
        .orElse(0);
  }

  private void reportOpenHoles() {
    report.set("inFlight", awaited);
    if (overdue) {
      report.doubt(
          awaited + " rows may yet arrive, but some are long overdue. Let the source catch up.");
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not a dependency.
  private void add(Fault fault, long rows, Identity at, String format, Object... arguments) {
    if (at.exportedAt().isBefore(acceptedBefore)) {
      report.accept();
    } else {
      report.add(fault, rows, () -> format.formatted(arguments));
    }
  }
}
