package io.voltlake.check.audit;

import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.StorageUnavailableException;
import io.voltlake.check.table.TableLocation;
import io.voltlake.check.table.TableRow;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Audits a table. Ingest, compaction and vacuum may all be going on meanwhile. */
public final class Audit {
  private static final int ATTEMPTS = 6;

  /** Log clean-up can make a read fail once. The same failure this often means a damaged log. */
  private static final int FAILURES_THAT_PROVE_DAMAGE = 3;

  private final TableLocation location;
  private final Instant acceptedBefore;
  private final Progress progress;

  /**
   * @param acceptedBefore faults in the sequence or the log that are older than this are known to
   *     the operator, and do not count
   */
  public Audit(TableLocation location, Instant acceptedBefore, Consumer<String> progress) {
    this.location = location;
    this.acceptedBefore = acceptedBefore;
    this.progress = new Progress(progress);
  }

  /** Audits a table by itself, and shows no progress. */
  public static AuditReport of(TableLocation location) throws IOException, InterruptedException {
    return new Audit(location, Instant.MIN, line -> {}).alone();
  }

  public AuditReport alone() throws IOException, InterruptedException {
    return retrying(report -> inspect(open(), report, Identity.COLUMNS, (identity, row) -> {}));
  }

  /** Does all that {@link #alone} does, and compares the table to VoltDB's, row by row. */
  public AuditReport against(VoltSource source) throws IOException, InterruptedException {
    DeltaTable first;
    try {
      first = open();
    } catch (RuntimeException e) {
      Failures.rethrowUnlessAboutTable(e);
      return alone().withDoubt("The table could not be opened, so it was not compared to VoltDB.");
    }
    try (Comparison comparison = Comparison.connect(source, first, progress)) {
      comparison.readVolt();
      comparison.awaitExport(location);
      return retrying(report -> compare(comparison, report));
    }
  }

  private void compare(Comparison comparison, AuditReport report)
      throws IOException, InterruptedException {
    DeltaTable table = open();
    RowFormat format = comparison.format();
    try (ExternalSorter<Change> changes = Change.sorter()) {
      Inspection found =
          inspect(
              table,
              report,
              format.lakeColumns(),
              (identity, row) -> changes.add(format.change(identity, row)));
      comparison.judge(changes.sorted(), found, report);
    }
  }

  private Inspection inspect(
      DeltaTable table,
      AuditReport report,
      List<String> columns,
      BiConsumer<Identity, TableRow> visitor)
      throws IOException, InterruptedException {
    report.set("version", table.version());
    boolean numbered = table.properties().getOrDefault("voltlake.kind", "stream").equals("stream");
    SequenceCheck sequences =
        new SequenceCheck(report, ledger(table, report), acceptedBefore, numbered);
    AtomicLong unidentified = new AtomicLong();
    try (ExternalSorter<Identity> identities = Identity.sorter()) {
      Consumer<TableRow> collect =
          row -> {
            Identity identity = Identity.of(row);
            if (identity.equals(Identity.NONE)) {
              unidentified.incrementAndGet();
            } else {
              identities.add(identity);
            }
            visitor.accept(identity, row);
          };
      new FileCheck(table, report).check(columns, collect, progress);
      sequences.check(identities.sorted(), progress);
    }
    if (unidentified.get() > 0) {
      report.doubt(
          unidentified + " rows have no sequence number, so a loss or a repeat cannot be seen.");
    }
    LogCheck log = new LogCheck(table, report, acceptedBefore);
    log.check(progress);
    return new Inspection(sequences, log.relayed(), acceptedBefore);
  }

  private Optional<Ledger> ledger(DeltaTable table, AuditReport report)
      throws StorageUnavailableException {
    try {
      return Ledger.of(table);
    } catch (IOException | IllegalArgumentException e) {
      Failures.rethrowUnlessAboutTable(e);
      if (!location.latest().txn("voltlake.ledger").equals(table.txn("voltlake.ledger"))) {
        throw new OutdatedException("the ledger");
      }
      Fault fault = Failures.isAbsence(e) ? Fault.MISSING_FILE : Fault.DAMAGED_FILE;
      report.add(fault, 0, () -> "the ledger: " + Failures.reason(e));
      return Optional.empty();
    }
  }

  private DeltaTable open() {
    DeltaTable table = location.latest();
    String format = table.properties().getOrDefault("voltlake.format", "1");
    if (!format.equals("1")) {
      throw new CannotAuditException(
          location + " has format " + format + ". Use the voltlake-check of a later release.");
    }
    if (!table.columns().containsAll(Identity.COLUMNS)) {
      throw new CannotAuditException(
          location + " is not a table of exported rows: it needs the columns " + Identity.COLUMNS);
    }
    return table;
  }

  private AuditReport retrying(Attempt attempt) throws IOException, InterruptedException {
    List<String> failures = new ArrayList<>();
    for (int tries = 0; tries < ATTEMPTS; tries++) {
      AuditReport report = new AuditReport(location.toString());
      try {
        attempt.fill(report);
        return report;
      } catch (OutdatedException e) {
        progress.at("Starting again", e::getMessage);
      } catch (RuntimeException e) {
        Failures.rethrowUnlessAboutTable(e);
        String reason = Failures.reason(e);
        failures.add(reason);
        if (Collections.frequency(failures, reason) == FAILURES_THAT_PROVE_DAMAGE) {
          report.add(Fault.DAMAGED_FILE, 0, () -> "the log cannot be read: " + reason);
          return report;
        }
      }
    }
    return new AuditReport(location.toString())
        .withDoubt(
            "Vacuum kept removing files before they were read. Raise the table's retention.");
  }

  private interface Attempt {
    void fill(AuditReport report) throws IOException, InterruptedException;
  }
}
