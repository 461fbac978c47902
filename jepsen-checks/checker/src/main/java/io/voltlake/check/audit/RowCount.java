package io.voltlake.check.audit;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Counts the rows found in each run of the ledger against the rows that were committed to it. This
 * finds a loss that leaves no hole in the sequence:
 *
 * <pre>
 * ledger   1..100, then after a recovery 51..80     130 rows were committed
 * found    1..100 of the first run, none of the second   every number has a row, yet 30 are lost
 * </pre>
 */
final class RowCount {
  private final Map<Long, List<Tally>> partitions = new TreeMap<>();

  private static final class Tally {
    private final long partition;
    private final Ledger.Run run;
    private long found;
    private long highest;
    private long inGaps;

    Tally(long partition, Ledger.Run run) {
      this.partition = partition;
      this.run = run;
      this.highest = run.first() - 1;
    }

    /** The missing rows that no reported gap explains. Negative if there are too many rows. */
    long shortfall() {
      long absent = run.rows() - found;
      return absent <= 0 ? absent : Math.max(0, absent - Math.max(0, inGaps - run.missing()));
    }
  }

  RowCount(Map<Long, List<Ledger.Run>> ledger) {
    ledger.forEach(
        (partition, runs) ->
            partitions.put(
                partition, runs.stream().map(run -> new Tally(partition, run)).toList()));
  }

  /** Counts a row that was found. Returns false if no run may hold it. */
  boolean add(Identity row) {
    Tally chosen = null;
    for (Tally tally : partitions.getOrDefault(row.partition(), List.of())) {
      // Runs can overlap. The row then goes to the first that still lacks rows.
      if (tally.run.mayHold(row) && (chosen == null || chosen.found >= chosen.run.rows())) {
        chosen = tally;
      }
    }
    if (chosen == null) {
      return false;
    }
    chosen.found++;
    chosen.highest = Math.max(chosen.highest, row.sequence());
    return true;
  }

  /** Counts every number of a run as found, in the run of the ledger that it is part of. */
  void addAll(long partition, Ledger.Run rows) {
    partitions.getOrDefault(partition, List.of()).stream()
        .filter(
            tally ->
                tally.run.mayHold(new Identity(partition, rows.first(), rows.earliest()))
                    && tally.run.mayHold(new Identity(partition, rows.last(), rows.latest())))
        .findFirst()
        .ifPresent(
            tally -> {
              tally.found += rows.rows();
              tally.highest = Math.max(tally.highest, rows.last());
            });
  }

  /**
   * Notes that these numbers were reported as a gap, so that they are not counted as lost twice.
   */
  void reportedAsGap(long partition, long first, long last) {
    for (Tally tally : partitions.getOrDefault(partition, List.of())) {
      tally.inGaps += tally.run.overlap(first, last);
    }
  }

  /** Whether every committed row was found. */
  boolean isComplete() {
    return tallies().stream().mapToLong(tally -> tally.run.rows() - tally.found).sum() <= 0;
  }

  /**
   * Reports the committed rows that were not found.
   *
   * @param removed how many rows were taken out on purpose, and could not be passed to {@link #add}
   */
  void reportLosses(long removed, Instant acceptedBefore, AuditReport report) {
    long lost = tallies().stream().mapToLong(Tally::shortfall).sum() - removed;
    // Removed rows are older than those that replaced them, so the newest runs are named first.
    for (Tally tally : tallies()) {
      long rows = Math.min(lost, tally.shortfall());
      if (rows > 0) {
        lost -= rows;
        if (Identity.instant(tally.run.latest()).isBefore(acceptedBefore)) {
          report.accept();
        } else {
          report.add(Fault.GAP, rows, () -> describe(tally, rows));
        }
      }
    }
  }

  private List<Tally> tallies() {
    return partitions.values().stream()
        .flatMap(List::stream)
        .sorted(Comparator.comparingLong((Tally tally) -> tally.run.latest()).reversed())
        .toList();
  }

  private static String describe(Tally tally, long rows) {
    Ledger.Run run = tally.run;
    return rows == run.last() - tally.highest
        ? "partition %d lacks sequence numbers %d to %d, which were committed, exported up to %s"
            .formatted(
                tally.partition, tally.highest + 1, run.last(), Identity.instant(run.latest()))
        : "partition %d lacks %d committed rows among sequence numbers %d to %d, exported %s to %s"
            .formatted(
                tally.partition,
                rows,
                run.first(),
                run.last(),
                Identity.instant(run.earliest()),
                Identity.instant(run.latest()));
  }
}
