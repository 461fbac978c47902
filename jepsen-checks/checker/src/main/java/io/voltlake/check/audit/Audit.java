package io.voltlake.check.audit;

import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.StorageUnavailableException;
import io.voltlake.check.table.TableLocation;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Audits a table. Ingest, compaction and vacuum may all be going on meanwhile. */
public final class Audit {
  private static final List<String> FORMATS = List.of("1", "2");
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
    this(location, acceptedBefore, new Progress(progress));
  }

  private Audit(TableLocation location, Instant acceptedBefore, Progress progress) {
    this.location = location;
    this.acceptedBefore = acceptedBefore;
    this.progress = progress;
  }

  /** Audits a table by itself, and shows no progress. */
  public static AuditReport of(TableLocation location) throws IOException, InterruptedException {
    return new Audit(location, Instant.MIN, line -> {}).alone();
  }

  public AuditReport alone() throws IOException, InterruptedException {
    return retrying(report -> check(open(), report));
  }

  /**
   * Does all that {@link #alone} does, and compares the table to VoltDB's, row by row. A mirror
   * that lies beside the table is compared too.
   */
  public AuditReport against(VoltSource source) throws IOException, InterruptedException {
    DeltaTable first;
    try {
      first = open();
    } catch (RuntimeException e) {
      Failures.rethrowUnlessAboutTable(e);
      return alone().withDoubt("The table could not be opened, so it was not compared to VoltDB.");
    }
    if (holdsCuts(first)) {
      throw new CannotAuditException(
          location + " holds cuts, not rows of VoltDB. Leave out --volt, or give another table.");
    }
    Optional<Mirror> itself = Mirror.of(first);
    if (itself.isPresent()) {
      return compareMirror(itself.get(), source.orByKey(itself.get().key()));
    }
    Optional<Mirror> mirror =
        location
            .beside(Mirror.SUFFIX)
            .find()
            .filter(table -> source.table().equals(table.properties().get("voltlake.stream")))
            .flatMap(Mirror::of);
    if (mirror.isEmpty()) {
      return compareStream(first, source, false);
    }
    return compareStream(first, source.orByKey(mirror.get().key()), true)
        .withMirror(
            new Audit(mirror.get().table().location(), acceptedBefore, progress).against(source));
  }

  private void check(DeltaTable table, AuditReport report)
      throws IOException, InterruptedException {
    Optional<Mirror> mirror = Mirror.of(table);
    if (mirror.isPresent()) {
      RowFormat keys = RowFormat.of(table, mirror.get().key(), List.of());
      try (MirrorCheck check = new MirrorCheck(mirror.get(), keys)) {
        check.check(report, acceptedBefore, progress);
      }
      report.note("This is a mirror. Only --volt can show that no row is missing or outdated.");
    } else if (holdsCuts(table)) {
      new FileCheck(table, List.of(), report).check(row -> {}, progress);
      new LogCheck(table, report, acceptedBefore).check(progress);
      report.note("This table holds cuts, so only its files and its log were checked.");
    } else {
      checkOf(table, report).check(Identity.COLUMNS, (identity, row) -> {});
    }
  }

  private AuditReport compareMirror(Mirror first, VoltSource source)
      throws IOException, InterruptedException {
    try (Comparison comparison = Comparison.connect(source, first.table(), progress)) {
      comparison.readVolt();
      comparison.awaitMirror(location);
      return retrying(
          report -> {
            Mirror mirror = new Mirror(open());
            try (MirrorCheck check = new MirrorCheck(mirror, comparison.format())) {
              check.check(report, acceptedBefore, progress);
              comparison.judge(mirror, check.rows(), report);
            }
          });
    }
  }

  private AuditReport compareStream(DeltaTable first, VoltSource source, boolean mirrored)
      throws IOException, InterruptedException {
    try (Comparison comparison = Comparison.connect(source, first, progress)) {
      comparison.readVolt();
      comparison.awaitExport(location);
      return retrying(report -> compare(comparison, report, mirrored));
    }
  }

  private void compare(Comparison comparison, AuditReport report, boolean mirrored)
      throws IOException, InterruptedException {
    DeltaTable table = open();
    RowFormat format = comparison.format();
    try (ExternalSorter<Change> changes = Change.sorter()) {
      Inspection found =
          checkOf(table, report)
              .check(
                  format.lakeColumns(),
                  (identity, row) -> changes.add(format.change(identity, row)));
      comparison.judge(changes.sorted(), found, report, mirrored);
    }
  }

  private TableCheck checkOf(DeltaTable table, AuditReport report)
      throws StorageUnavailableException {
    return new TableCheck(table, report, acceptedBefore, progress);
  }

  private DeltaTable open() {
    DeltaTable table = location.latest();
    String format = table.properties().getOrDefault("voltlake.format", "1");
    if (!FORMATS.contains(format)) {
      throw new CannotAuditException(
          location + " has format " + format + ". Use the voltlake-check of a later release.");
    }
    if (Mirror.of(table).isEmpty() && !table.columns().containsAll(Identity.COLUMNS)) {
      throw new CannotAuditException(
          location + " is not a table of exported rows: it needs the columns " + Identity.COLUMNS);
    }
    return table;
  }

  private static boolean holdsCuts(DeltaTable table) {
    return "cuts".equals(table.properties().get("voltlake.kind"));
  }

  private AuditReport retrying(Attempt attempt) throws IOException, InterruptedException {
    List<String> failures = new ArrayList<>();
    for (int tries = 0; tries < ATTEMPTS; tries++) {
      AuditReport report = new AuditReport(location.toString());
      try {
        RecordCheck.check(location, report);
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
