package io.voltlake.check.audit;

import io.voltlake.check.table.DeltaTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares a mirror with rows that were read from VoltDB a little earlier.
 *
 * <pre>
 * export   ----|-------------|------|---->
 *            start    VoltDB read   mirror
 * </pre>
 *
 * <p>A key with no change between the start and the mirror's position must have the same row on
 * both sides. For any other, VoltDB's row may be outdated, so the mirror must have the row of the
 * last of those changes, which the stream's table supplies.
 */
final class MirrorComparison {
  private final Mirror mirror;
  private final RowFormat format;
  private final AuditReport report;
  private final boolean showValues;
  private final RemovalAllowance erased;
  private boolean conclusive;
  private long inFlight;
  private long rounded;

  /** {@code caughtUp} says whether the mirror has every change up to the last read of VoltDB. */
  MirrorComparison(
      Mirror mirror, RowFormat format, boolean caughtUp, AuditReport report, boolean showValues) {
    this.mirror = mirror;
    // A change that was erased before the mirror applied it is counted only in the stream's table.
    this.erased =
        new RemovalAllowance(
            Stream.concat(Stream.of(mirror.table()), mirror.stream().stream())
                .mapToLong(table -> table.txn("voltlake.erased").orElse(0L))
                .sum(),
            report);
    this.format = format;
    this.conclusive = caughtUp;
    this.report = report;
    this.showValues = showValues;
  }

  /** Both sides come in order of key. */
  void check(Cursor<VoltRow> inVolt, Cursor<VoltRow> inMirror, ExportPositions start)
      throws IOException {
    try (ExternalSorter<Change> sorter = Change.sorter()) {
      conclusive = conclusive && readChanges(start, sorter);
      Cursor<Change> changes = sorter.sorted();
      while (inVolt.hasNext() || inMirror.hasNext() || changes.hasNext()) {
        List<String> heads = new ArrayList<>();
        if (inVolt.hasNext()) {
          heads.add(inVolt.peek().key());
        }
        if (inMirror.hasNext()) {
          heads.add(inMirror.peek().key());
        }
        if (changes.hasNext()) {
          heads.add(changes.peek().key());
        }
        String key = heads.stream().min(String::compareTo).orElseThrow();
        checkKey(key, take(key, inVolt), take(key, inMirror), changes);
      }
    }
    summarise();
  }

  /** Returns whether the stream's table has every change from the start to the mirror. */
  private boolean readChanges(ExportPositions start, ExternalSorter<Change> changes) {
    Map<Long, Long> reached = new HashMap<>();
    long[] wanted = {0};
    start
        .produced()
        .forEach(
            (partition, sequence) -> {
              long position = mirror.position(partition);
              reached.put(partition, position);
              wanted[0] += position - sequence;
            });
    Optional<DeltaTable> stream = wanted[0] == 0 ? Optional.empty() : mirror.stream();
    if (stream.isPresent() && stream.get().columns().containsAll(format.columns())) {
      ExportWindow window = new ExportWindow(start, new ExportPositions(reached, Map.of()), true);
      long started = mirror.databaseStarted();
      RowFormat exported = RowFormat.of(stream.get(), format.key(), format.compared());
      stream
          .get()
          .scan(
              exported.lakeColumns(),
              row -> {
                Identity identity = Identity.of(row);
                if (window.contains(identity) && identity.timestamp() >= started) {
                  changes.add(exported.change(identity, row));
                  wanted[0]--;
                }
              });
    }
    return wanted[0] == 0;
  }

  private void checkKey(
      String key, @Nullable VoltRow live, @Nullable VoltRow mirrored, Cursor<Change> changes) {
    // Nothing orders the changes to a key that moved between partitions, so each may be the last.
    Map<Long, Change> last = new HashMap<>();
    while (changes.hasNext() && changes.peek().key().equals(key)) {
      Change change = changes.next();
      last.put(change.identity().partition(), change);
    }
    if (last.isEmpty()) {
      compare(key, live, mirrored);
    } else if (last.values().stream().noneMatch(change -> leaves(change, mirrored))) {
      Change change = last.values().iterator().next();
      differ(key, change.removes() ? null : change.values(), mirrored);
    }
  }

  private void compare(String key, @Nullable VoltRow live, @Nullable VoltRow mirrored) {
    if (live == null || mirrored == null || !live.matches(mirrored.values())) {
      differ(key, live == null ? null : live.values(), mirrored);
    } else if (live.values().digest() != mirrored.values().digest()) {
      rounded++;
    }
  }

  private static boolean leaves(Change change, @Nullable VoltRow row) {
    boolean gone = change.removes() || change.operation() == Change.MIGRATE;
    return row == null ? gone : !gone && row.matches(change.values());
  }

  private void differ(String key, @Nullable Fingerprint right, @Nullable VoltRow mirrored) {
    String name = showValues ? format.name(key) : "a row";
    if (!conclusive) {
      inFlight++;
    } else if (mirrored == null) {
      if (!erased.covers(1)) {
        report.add(Fault.ONLY_IN_VOLT, 1, () -> name);
      }
    } else if (right == null) {
      report.add(Fault.ONLY_IN_LAKE, 1, () -> name);
    } else {
      report.add(Fault.DIFFERENT_ROW, 1, () -> name + format.differences(right, mirrored.values()));
    }
  }

  private static @Nullable VoltRow take(String key, Cursor<VoltRow> rows) {
    VoltRow row = null;
    while (rows.hasNext() && rows.peek().key().equals(key)) {
      row = rows.next();
    }
    return row;
  }

  private void summarise() {
    erased.summarise();
    report.set("inFlight", inFlight);
    report.set("rounded", rounded);
    if (inFlight > 0) {
      report.doubt(
          inFlight
              + " rows differ, but the mirror has not caught up. Check the daemon, or raise --wait"
              + " above cut.interval and mirror.interval together.");
    }
    if (!showValues && !report.faults().isEmpty()) {
      report.note("Add --show-values to see which rows these are.");
    }
  }
}
