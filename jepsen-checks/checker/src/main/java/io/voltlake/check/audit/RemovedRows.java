package io.voltlake.check.audit;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.StorageUnavailableException;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows that a table has erased or expired, of which only the identities are left. */
final class RemovedRows implements Closeable {
  private static final Comparator<Stretch> ORDER =
      Comparator.comparingLong((Stretch each) -> each.start().partition())
          .thenComparingLong(each -> each.start().sequence());

  private final ExternalSorter<Identity> erased = Identity.sorter();
  private Map<Long, List<Ledger.Run>> expired = Map.of();

  /** Neighbouring numbers that were all removed. */
  record Stretch(Identity start, long last) {}

  /** Reads the record of expiry. If that fails, its rows will be found lost. */
  void readExpired(DeltaTable table, AuditReport report) throws StorageUnavailableException {
    String slot = "voltlake.expired.ledger";
    try {
      expired = Ledger.expired(table, slot);
    } catch (IOException | IllegalArgumentException e) {
      TableCheck.reportUnreadable(table, slot, "the record of expired rows", e, report);
    }
  }

  /** Reads the side table {@code <table>_erased}. */
  void readErased(DeltaTable table, AuditReport report, Progress progress)
      throws StorageUnavailableException {
    // An erasure may have begun since the version under audit, and taken rows that were retracted.
    if (table.txn("voltlake.erased.list").isPresent()
        || table.txn("voltlake.retracted").isPresent()) {
      Optional<DeltaTable> side = findSide(table);
      if (side.isPresent()) {
        AuditReport ofSide = new AuditReport("");
        new FileCheck(side.get(), Identity.COLUMNS, ofSide)
            .check(row -> erased.add(Identity.of(row)), progress);
        ofSide
            .faults()
            .forEach(
                fault ->
                    ofSide
                        .examples(fault)
                        .forEach(
                            text -> report.add(fault, 0, () -> "among the erased rows, " + text)));
      } else if (table.txn("voltlake.erased.list").isPresent()) {
        report.add(Fault.MISSING_FILE, 0, () -> "the side table of erased rows");
      }
    }
  }

  private static Optional<DeltaTable> findSide(DeltaTable table) {
    try {
      return table.location().beside("_erased").find();
    } catch (RuntimeException e) {
      if (table.txn("voltlake.erased.list").isPresent()) {
        throw e;
      }
      return Optional.empty(); // This user may not be allowed to look beside the table.
    }
  }

  boolean hasExpired(Identity row) {
    for (Ledger.Run run : expired.getOrDefault(row.partition(), List.of())) {
      if (run.mayHold(row)) {
        return true;
      }
    }
    return false;
  }

  /** The erased identities, in order. */
  Cursor<Identity> erased() {
    return erased.sorted();
  }

  /** All removed numbers, by partition and first number. */
  Cursor<Stretch> stretches() {
    List<Stretch> ofExpiry = new ArrayList<>();
    expired.forEach(
        (partition, runs) ->
            runs.forEach(
                run ->
                    ofExpiry.add(
                        new Stretch(
                            new Identity(partition, run.first(), run.earliest()), run.last()))));
    ofExpiry.sort(ORDER);
    Cursor<Identity> rows = erased();
    Iterator<Stretch> ofErasure =
        new AbstractIterator<>() {
          @Override
          protected @Nullable Stretch computeNext() {
            return rows.hasNext() ? new Stretch(rows.peek(), rows.next().sequence()) : endOfData();
          }
        };
    return new Cursor<>(Iterators.mergeSorted(List.of(ofExpiry.iterator(), ofErasure), ORDER));
  }

  /** Counts each removed row as found, once. A row stays in the table until its erasure commits. */
  void countIn(RowCount count, Cursor<Identity> kept, AuditReport report) {
    expired.forEach((partition, runs) -> runs.forEach(run -> count.addAll(partition, run)));
    long unfinished = 0;
    for (Cursor<Identity> rows = erased(); rows.hasNext(); ) {
      Identity row = rows.next();
      if (Identity.skipTo(row, kept)) {
        unfinished++;
      } else if (!hasExpired(row) && !Identity.skipTo(row, rows)) {
        count.add(row);
      }
    }
    if (unfinished > 0) {
      report.note(
          unfinished
              + " rows are being erased. If that was interrupted, run the same erase again.");
    }
  }

  @Override
  public void close() throws IOException {
    erased.close();
  }
}
