package io.voltlake.check.audit;

import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.StorageUnavailableException;
import io.voltlake.check.table.TableRow;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Checks one version of a table by itself: its files, rows, values and log. */
final class TableCheck {
  private final DeltaTable table;
  private final AuditReport report;
  private final Instant acceptedBefore;
  private final Progress progress;
  private final Optional<Ledger> ledger;
  private final RowCount count;
  private final ValueCheck values;
  private long unidentified;
  private long covered;

  TableCheck(DeltaTable table, AuditReport report, Instant acceptedBefore, Progress progress)
      throws StorageUnavailableException {
    this.table = table;
    this.report = report;
    this.acceptedBefore = acceptedBefore;
    this.progress = progress;
    ledger = readLedger(table, report);
    count = new RowCount(ledger.map(Ledger::partitions).orElse(Map.of()));
    values = new ValueCheck(table, ledger);
  }

  /** The visitor sees every row, with the chosen columns first. */
  Inspection check(List<String> chosen, BiConsumer<Identity, TableRow> visitor)
      throws IOException, InterruptedException {
    boolean numbered = table.properties().getOrDefault("voltlake.kind", "stream").equals("stream");
    SequenceCheck sequences = new SequenceCheck(report, ledger, count, acceptedBefore, numbered);
    try (ExternalSorter<Identity> identities = Identity.sorter();
        RemovedRows removed = new RemovedRows()) {
      removed.readExpired(table, report);
      readRows(
          chosen,
          identities,
          visitor.andThen((identity, row) -> checkNotExpired(identity, removed)));
      // Rows pass from this table to the retracted ones to the erased ones, so they are read in
      // that order.
      long retracted = showSlot("retracted");
      Optional<RetractedRows> side =
          retracted == 0 ? Optional.empty() : RetractedRows.of(table, report);
      removed.readErased(table, report, progress);
      showSlot("erased");
      showSlot("expired");
      sequences.check(identities.sorted(), removed.stretches(), progress);
      removed.countIn(count, identities.sorted(), report);
      if (side.isPresent()) {
        countRetracted(side.get(), identities.sorted(), removed);
      }
      count.reportLosses(side.isPresent() ? 0 : retracted, acceptedBefore, report);
    }
    checkValues();
    LogCheck log = new LogCheck(table, report, acceptedBefore);
    log.check(progress);
    return new Inspection(sequences, log.relayed(), acceptedBefore);
  }

  private void readRows(
      List<String> chosen,
      ExternalSorter<Identity> identities,
      BiConsumer<Identity, TableRow> visitor)
      throws StorageUnavailableException {
    FileCheck files = new FileCheck(table, chosen, report);
    Checksum checksum = new Checksum(table, files.columns());
    int dateColumn =
        "date".equals(table.properties().get("voltlake.partition.by"))
            ? files.columns().indexOf("volt_export_date")
            : -1;
    files.check(
        row -> {
          Identity identity = Identity.of(row);
          if (identity.equals(Identity.NONE)) {
            unidentified++;
          } else {
            identities.add(identity);
            if (dateColumn >= 0) {
              checkDate(identity, row.get(dateColumn));
            }
            if (values.covers(identity)) {
              covered++;
              values.add(identity, checksum.of(identity, row));
            }
          }
          visitor.accept(identity, row);
        },
        progress);
    if (unidentified > 0) {
      report.doubt(
          unidentified + " rows have no sequence number, so a loss or a repeat cannot be seen.");
    }
  }

  /** The log supplies this column, so the checksum does not cover it. */
  private void checkDate(Identity row, @Nullable Object date) {
    if (!LocalDate.ofInstant(row.exportedAt(), ZoneOffset.UTC).equals(date)) {
      report.add(Fault.CHANGED_VALUES, 1, () -> row + " is filed under another export date");
    }
  }

  private long showSlot(String name) {
    long rows = table.txn("voltlake." + name).orElse(0L);
    if (rows > 0) {
      report.set(name, rows);
    }
    return rows;
  }

  private void checkNotExpired(Identity row, RemovedRows removed) {
    if (removed.hasExpired(row)) {
      report.add(Fault.REPEATED_ROW, 1, () -> row + " has expired, and is stored again");
    }
  }

  /** Counts the side table's rows as found. */
  private void countRetracted(RetractedRows side, Cursor<Identity> kept, RemovedRows removed)
      throws IOException {
    Cursor<Identity> erased = removed.erased();
    side.forEachNotIn(
        row ->
            Identity.skipTo(row, kept) || Identity.skipTo(row, erased) || removed.hasExpired(row),
        report,
        progress,
        (identity, checksum) -> {
          // A row outside the ledger came and went after the version under audit.
          if (count.add(identity)) {
            values.add(identity, checksum);
          }
        });
  }

  private void checkValues() {
    boolean explained =
        report.count(Fault.REPEATED_ROW) > 0
            || report.count(Fault.FOREIGN_ROW) > 0
            || report.count(Fault.DAMAGED_FILE) > 0;
    boolean intact = count.isComplete() && !explained && values.check(report, acceptedBefore);
    String since = "voltlake.checksum.since";
    if (!intact
        && report.figure("retracted") > 0
        && !table.location().latest().txn(since).equals(table.txn(since))) {
      throw new OutdatedException("the retracted rows"); // They were erased or hashed meanwhile.
    }
    report.set("checksummed", intact ? covered : 0);
    long unchecked = report.figure("rows") - unidentified - report.figure("checksummed");
    if (unchecked > 0 && report.faults().isEmpty()) {
      report.note("No checksum covers the values of " + unchecked + " rows.");
    }
  }

  private static Optional<Ledger> readLedger(DeltaTable table, AuditReport report)
      throws StorageUnavailableException {
    try {
      return Ledger.of(table);
    } catch (IOException | IllegalArgumentException e) {
      reportUnreadable(table, "voltlake.ledger", "the ledger", e, report);
      return Optional.empty();
    }
  }

  /** For a file that a slot names. It may only have been replaced since the version under audit. */
  static void reportUnreadable(
      DeltaTable table, String slot, String what, Exception e, AuditReport report)
      throws StorageUnavailableException {
    Failures.rethrowUnlessAboutTable(e);
    if (!table.location().latest().txn(slot).equals(table.txn(slot))) {
      throw new OutdatedException(what);
    }
    Fault fault = Failures.isAbsence(e) ? Fault.MISSING_FILE : Fault.DAMAGED_FILE;
    report.add(fault, 0, () -> what + ": " + Failures.reason(e));
  }
}
