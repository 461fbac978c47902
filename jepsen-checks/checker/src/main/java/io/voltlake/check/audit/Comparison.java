package io.voltlake.check.audit;

import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.StorageUnavailableException;
import io.voltlake.check.table.TableLocation;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Compares a lake table to a VoltDB table that keeps changing. It notes the export's positions
 * before and after reading VoltDB, and waits for the lake to reach the later ones. Each row that
 * VoltDB gave must then be what the lake says it was at some moment in between.
 */
final class Comparison implements Closeable {
  private static final Duration POLL = Duration.ofMillis(250);

  private final VoltSource source;
  private final VoltConnection volt;
  private final String stream;
  private final boolean ofMirror;
  private final RowFormat format;
  private final List<String> notCompared;
  private final Hashes hashes;
  private final Progress progress;
  private final ExternalSorter<VoltRow> voltRows = VoltRow.sorter();
  private ExportPositions before = new ExportPositions(Map.of(), Map.of());
  private ExportPositions after = before;
  private boolean acknowledged;
  private long rows;

  private Comparison(VoltSource source, VoltConnection volt, DeltaTable table, Progress progress) {
    this.source = source;
    this.volt = volt;
    this.progress = progress;
    stream = table.properties().getOrDefault("voltlake.stream", source.table());
    ofMirror = Mirror.of(table).isPresent();
    List<String> columns = new ArrayList<>(VoltPages.columns(volt, source.table()));
    for (String named : Stream.concat(source.key().stream(), source.ignored().stream()).toList()) {
      if (!columns.contains(named)) {
        throw new CannotAuditException(
            source.table() + " has no column " + named + ". It has " + String.join(", ", columns));
      }
    }
    columns.removeAll(source.key());
    columns.removeAll(source.ignored());
    notCompared = columns.stream().filter(name -> !table.columns().contains(name)).toList();
    columns.removeAll(notCompared);
    hashes = Hashes.of(table, source.hashKey().text());
    columns.removeAll(hashes.incomparable());
    if (source.key().stream().anyMatch(hashes.incomparable()::contains)) {
      throw new CannotAuditException(
          "The key of " + source.table() + " is hashed. " + hashes.advice());
    }
    if (source.key().isEmpty() && columns.isEmpty()) {
      throw new CannotAuditException("No column of " + source.table() + " is left to compare.");
    }
    format = RowFormat.of(table, source.key(), columns).with(hashes);
  }

  static Comparison connect(VoltSource source, DeltaTable table, Progress progress) {
    VoltConnection volt = new VoltConnection(source);
    try {
      return new Comparison(source, volt, table, progress);
    } catch (RuntimeException e) {
      volt.close();
      throw e;
    }
  }

  RowFormat format() {
    return format;
  }

  void readVolt() throws InterruptedException {
    flush();
    before = ExportPositions.of(volt, stream);
    String condition = !ofMirror && migrates() ? "MIGRATING" : "1 = 1";
    Consumer<VoltRow> collect =
        row -> {
          voltRows.add(row);
          if (rows++ % 1024 == 0) {
            progress.at("Reading VoltDB", () -> rows + " rows");
          }
        };
    if (source.key().isEmpty()) {
      new KeylessPages(volt, source, format, collect).read(condition);
    } else {
      new VoltPages(volt, source, format, condition).forEach(collect);
    }
    if (!flush() && !before.produced().isEmpty()) {
      progress.at("Waiting for VoltDB to flush", () -> "this user may not call @Quiesce");
      Thread.sleep(source.patience().toMillis());
    }
    after = ExportPositions.of(volt, stream);
  }

  /** Waits until the lake has all that was exported before VoltDB's last row was read. */
  void awaitExport(TableLocation location) throws IOException, InterruptedException {
    await(
        () -> {
          acknowledged = after.reachedBy(ExportPositions.of(volt, stream)::hasAcknowledged);
          return acknowledged && ledgerHasCaughtUp(location);
        });
  }

  /** The same for a mirror, which must also be in step. */
  void awaitMirror(TableLocation location) throws IOException, InterruptedException {
    await(
        () -> {
          try {
            return new Mirror(location.latest()).reaches(after, volt.databaseStarted());
          } catch (RuntimeException e) {
            Failures.rethrowUnlessAboutTable(e);
            return false; // If the table is damaged, the audit will say so.
          }
        });
  }

  private void await(Condition arrived) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + source.patience().toNanos();
    while (!arrived.holds() && System.nanoTime() - deadline < 0) {
      progress.at("Waiting for rows in flight", () -> "up to " + after.produced());
      Thread.sleep(POLL.toMillis());
    }
  }

  void judge(Mirror mirror, Cursor<VoltRow> mirrorRows, AuditReport report) throws IOException {
    boolean caughtUp = mirror.reaches(after, volt.databaseStarted());
    new MirrorComparison(mirror, format, caughtUp, report, source.showValues())
        .check(voltRows.sorted(), mirrorRows, before);
    describe(report);
  }

  /** {@code mirrored} says that the table's mirror is compared too. */
  void judge(Cursor<Change> changes, Inspection found, AuditReport report, boolean mirrored) {
    // On the direct route a row is acknowledged only after its commit, so waiting cannot bring
    // more.
    boolean reached = after.reachedBy(found.sequences()::reaches);
    boolean caughtUp = reached || (acknowledged && !found.relayed());
    ExportWindow window = new ExportWindow(before, ExportPositions.of(volt, stream), caughtUp);
    // Only if every number has arrived is a row with no change known to be older than the export.
    new KeyCheck(format, window, found, report, source.showValues(), mirrored && reached)
        .check(voltRows.sorted(), changes, progress);
    describe(report);
  }

  private void describe(AuditReport report) {
    report.set("voltRows", rows);
    report.note(
        "Compared with %d rows of %s, %s."
            .formatted(
                rows,
                source.table(),
                source.key().isEmpty()
                    ? "as a multiset"
                    : "by " + String.join(", ", source.key())));
    if (!hashes.incomparable().isEmpty()) {
      report.note(
          "Hashed, so not compared: "
              + String.join(", ", hashes.incomparable())
              + ". "
              + hashes.advice());
    }
    if (!notCompared.isEmpty()) {
      report.note("Not in the lake, so not compared: " + String.join(", ", notCompared) + ".");
    }
    if (after.produced().isEmpty()) {
      report.note("VoltDB does not export " + stream + ", so no row can be in flight.");
    }
  }

  @Override
  public void close() throws IOException {
    volt.close();
    voltRows.close();
  }

  private boolean ledgerHasCaughtUp(TableLocation location) throws StorageUnavailableException {
    try {
      return Ledger.of(location.latest())
          .map(ledger -> after.reachedBy(ledger::reaches))
          .orElse(true);
    } catch (IOException | RuntimeException e) {
      Failures.rethrowUnlessAboutTable(e);
      return false; // If the table is damaged, the audit will say so.
    }
  }

  /** The statistics count a row only once its block is flushed. This asks for that now. */
  private boolean flush() {
    return succeeds(() -> volt.call("@Quiesce"));
  }

  /** A table that migrates to the lake exports only the rows that are on their way out. */
  private boolean migrates() {
    String probe = "SELECT * FROM " + source.table() + " WHERE MIGRATING LIMIT 0";
    return stream.equals(source.table()) && succeeds(() -> volt.query(probe, List.of()));
  }

  private static boolean succeeds(Request request) {
    try {
      request.send();
      return true;
    } catch (VoltConnection.RefusedException e) {
      return false;
    }
  }

  private interface Condition {
    boolean holds() throws IOException;
  }

  private interface Request {
    void send() throws VoltConnection.RefusedException;
  }
}
