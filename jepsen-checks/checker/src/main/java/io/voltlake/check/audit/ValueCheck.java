package io.voltlake.check.audit;

import io.voltlake.check.table.DeltaTable;
import java.time.Instant;
import java.util.Optional;

/** Compares the checksum of the rows that were read with the one that the writer committed. */
final class ValueCheck {
  private final Optional<Long> committed;
  private final long since;
  private long sum;

  private Instant oldest = Instant.MAX;

  ValueCheck(DeltaTable table, Optional<Ledger> ledger) {
    // An earlier release adds rows to the ledger and not to the checksum, which is then out of
    // date.
    boolean current = ledger.map(Ledger::rows).equals(table.txn("voltlake.checksum.rows"));
    committed = table.txn("voltlake.checksum").filter(any -> current);
    since = table.txn("voltlake.checksum.since").orElse(Long.MIN_VALUE);
  }

  boolean covers(Identity row) {
    return committed.isPresent() && row.timestamp() > since;
  }

  /** Adds a row of the table or of its side table, with what {@link Checksum} gives for it. */
  void add(Identity row, long checksum) {
    if (covers(row)) {
      sum += checksum;

      oldest = oldest.isBefore(row.exportedAt()) ? oldest : row.exportedAt();
    }
  }

  /**
   * Returns whether the sums agree. Call it only if exactly the committed rows were read; otherwise
   * they differ anyway.
   */
  boolean check(AuditReport report, Instant acceptedBefore) {
    if (committed.equals(Optional.of(sum & Long.MAX_VALUE))) {
      return true;
    } else if (committed.isEmpty()) {
      return false;
    } else if (oldest.isBefore(acceptedBefore)) {
      // The sum cannot say which row changed, so it may be one that the operator knows of.
      report.accept();
    } else {
      report.add(
          Fault.CHANGED_VALUES,
          1,
          () ->
              "the rows do not match the checksum that was committed with them, so at least one"
                  + " has changed. Audit with --volt, or compare with a backup, to find it");
    }
    return false;
  }
}
