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
    try (ExternalSorter<Identity> identities = Identity.sorter()) {
      readRows(chosen, identities, visitor);
      sequences.check(identities.sorted(), progress);
      count.reportLosses(readRetractedRows(identities), acceptedBefore, report);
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

  /** Counts the side table's rows as found. Returns how many must be taken on trust instead. */
  private long readRetractedRows(ExternalSorter<Identity> kept) throws IOException {
    long retracted = table.txn("voltlake.retracted").orElse(0L);
    if (retracted == 0) {
      return 0;
    }
    report.set("retracted", retracted);
    Optional<RetractedRows> side = RetractedRows.of(table, report);
    if (side.isEmpty()) {
      return retracted;
    }
    side.get()
        .forEachNotIn(
            kept.sorted(),
            report,
            progress,
            (identity, checksum) -> {
              // A row outside the ledger came and went after the version under audit.
              if (count.add(identity)) {
                values.add(identity, checksum);
              }
            });
    return 0;
  }

  private void checkValues() {
    boolean explained =
        report.count(Fault.REPEATED_ROW) > 0
            || report.count(Fault.FOREIGN_ROW) > 0
            || report.count(Fault.DAMAGED_FILE) > 0;
    boolean intact = count.isComplete() && !explained && values.check(report, acceptedBefore);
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
      Failures.rethrowUnlessAboutTable(e);
      if (!table.location().latest().txn("voltlake.ledger").equals(table.txn("voltlake.ledger"))) {
        throw new OutdatedException("the ledger");
      }
      Fault fault = Failures.isAbsence(e) ? Fault.MISSING_FILE : Fault.DAMAGED_FILE;
      report.add(fault, 0, () -> "the ledger: " + Failures.reason(e));
      return Optional.empty();
    }
  }
}
