package io.voltlake.check.audit;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Compares each key's row in VoltDB with the result of that key's changes in the lake. */
final class KeyCheck {
  private final RowFormat format;
  private final ExportWindow window;
  private final Inspection found;
  private final Rewinds rewinds;
  private final AuditReport report;
  private final Map<Long, Long> rowsAhead = new TreeMap<>();
  private final boolean showValues;
  private final boolean mirrored;
  private long neverExported;
  private final RemovalAllowance removed;
  private boolean valuesHidden;
  private long inFlight;
  private long rounded;

  /** {@code mirrored} says that a mirror is compared too, which answers for unexported rows. */
  KeyCheck(
      RowFormat format,
      ExportWindow window,
      Inspection found,
      AuditReport report,
      boolean showValues,
      boolean mirrored) {
    this.mirrored = mirrored;
    this.removed = new RemovalAllowance(report.figure("erased") + report.figure("expired"), report);
    this.showValues = showValues;
    this.format = format;
    this.window = window;
    this.found = found;
    this.rewinds = found.sequences().rewinds();
    this.report = report;
  }

  /** Both sides come in order of key. */
  void check(Cursor<VoltRow> voltRows, Cursor<Change> changes, Progress progress) {
    for (long keys = 0; voltRows.hasNext() || changes.hasNext(); keys++) {
      boolean inVolt =
          voltRows.hasNext()
              && (!changes.hasNext() || voltRows.peek().key().compareTo(changes.peek().key()) <= 0);
      String key = inVolt ? voltRows.peek().key() : changes.peek().key();
      if (format.key().isEmpty()) {
        checkCopies(key, count(key, voltRows, changes));
      } else {
        checkKey(key, inVolt ? voltRows.next() : null, changes);
      }
      if (keys % 65_536 == 0) {
        String position = keys + " keys";
        progress.at("Comparing", () -> position);
      }
    }
    summarise();
  }

  private void checkKey(String key, @Nullable VoltRow row, Cursor<Change> changes) {
    Replay all = new Replay(rewinds);
    Replay surviving = new Replay(rewinds);
    boolean seenInWindow = false;
    while (changes.hasNext() && changes.peek().key().equals(key)) {
      Change change = changes.next();
      boolean undone = rewinds.undid(change.identity()) || noteIfAhead(change.identity());
      if (!undone && window.contains(change.identity())) {
        seenInWindow |= agree(row, Optional.of(change));
        continue;
      }
      all.apply(change);
      if (!undone) {
        surviving.apply(change);
      }
    }
    if (window.caughtUp() && surviving.insertedTwice()) {
      report.add(Fault.REPEATED_KEY, 1, () -> name(key) + " was inserted twice and never deleted");
    }
    if (!seenInWindow) {
      compare(key, row, all, surviving);
    }
  }

  private void compare(String key, @Nullable VoltRow row, Replay all, Replay surviving) {
    if (agree(row, all.last())) {
      rounded += row != null && !isExact(row, all.last().orElseThrow()) ? 1 : 0;
    } else if (mirrored && all.last().isEmpty()) {
      neverExported++;
    } else if (mayHaveLostItsLastChange(row, all.last()) && removed.covers(1)) {
      return;
    } else if (window.caughtUp()) {
      reportDifference(key, row, all.last(), agree(row, surviving.last()));
    } else {
      inFlight++;
    }
  }

  /**
   * Expiry takes a key's oldest changes first. An erasure can leave the first half of an update.
   */
  private boolean mayHaveLostItsLastChange(@Nullable VoltRow row, Optional<Change> last) {
    return row != null
        && last.map(change -> change.removes() && report.figure("erased") > 0).orElse(true);
  }

  private Copies count(String key, Cursor<VoltRow> voltRows, Cursor<Change> changes) {
    Copies copies = new Copies();
    while (voltRows.hasNext() && voltRows.peek().key().equals(key)) {
      copies.addFromVolt(voltRows.next());
    }
    while (changes.hasNext() && changes.peek().key().equals(key)) {
      Change change = changes.next();
      boolean undone = rewinds.undid(change.identity()) || noteIfAhead(change.identity());
      if (!undone && window.contains(change.identity())) {
        copies.applyConcurrent(change);
      } else {
        copies.apply(change, undone);
      }
    }
    return copies;
  }

  private void checkCopies(String key, Copies copies) {
    long surplus = copies.surplusInVolt();
    long rows = Math.max(1, Math.abs(surplus));
    if (surplus == 0 && (copies.areExact() || copies.areRounded())) {
      rounded += copies.areExact() ? 0 : 1;
    } else if (surplus > 0 && removed.covers(surplus)) {
      return;
    } else if (!window.caughtUp()) {
      inFlight += rows;
    } else if (surplus == 0) {
      report.add(Fault.DIFFERENT_ROW, rows, () -> name(key) + " differs in what CSV would round");
    } else if (copies.agreeWithoutUndoneChanges()) {
      report.add(
          Fault.ROLLED_BACK,
          rows,
          () -> name(key) + " has a change VoltDB undid" + copies.origin());
    } else {
      Fault fault = surplus > 0 ? Fault.ONLY_IN_VOLT : Fault.ONLY_IN_LAKE;
      report.add(
          fault,
          rows,
          () -> name(key) + (rows > 1 ? ", " + rows + " times" : "") + copies.origin());
    }
  }

  private void reportDifference(
      String key, @Nullable VoltRow row, Optional<Change> last, boolean rolledBack) {
    Change change = last.orElse(null);
    String origin = change == null ? "" : " (" + change.identity() + ")";
    if (rolledBack) {
      report.add(Fault.ROLLED_BACK, 1, () -> name(key) + " has a change VoltDB undid" + origin);
    } else if (row == null) {
      report.add(Fault.ONLY_IN_LAKE, 1, () -> name(key) + origin);
    } else if (change == null || change.removes()) {
      report.add(Fault.ONLY_IN_VOLT, 1, () -> name(key) + origin);
    } else {
      report.add(
          Fault.DIFFERENT_ROW,
          1,
          () -> name(key) + format.differences(row.values(), change.values()) + origin);
    }
  }

  /** Whether VoltDB has this row, or none, once the change has happened. */
  private static boolean agree(@Nullable VoltRow row, Optional<Change> last) {
    if (last.isEmpty() || last.get().removes()) {
      return row == null;
    }
    if (row == null) {
      return last.get().operation() == Change.MIGRATE;
    }
    return row.matches(last.get().values());
  }

  private static boolean isExact(VoltRow row, Change change) {
    return row.values().digest() == change.values().digest();
  }

  private boolean noteIfAhead(Identity change) {
    boolean ahead = window.endsBefore(change);
    if (ahead && !change.exportedAt().isBefore(found.acceptedBefore())) {
      rowsAhead.merge(change.partition(), 1L, Long::sum);
    }
    return ahead;
  }

  private String name(String key) {
    if (!showValues) {
      valuesHidden = true;
      return "a row";
    }
    return format.name(key);
  }

  private void summarise() {
    removed.summarise();
    rowsAhead.forEach(
        (partition, rows) ->
            report.add(
                Fault.REWIND,
                0,
                () ->
                    "partition %d has %d rows beyond where VoltDB now is; see voltlake retract"
                        .formatted(partition, rows)));
    report.set("inFlight", Math.max(inFlight, report.figure("inFlight")));
    if (inFlight > 0) {
      report.doubt(
          inFlight
              + " rows differ, but the export has not caught up. Check the daemon, or raise --wait.");
    }
    if (neverExported > 0) {
      report.set("neverExported", neverExported);
      report.note(
          neverExported
              + " of VoltDB's rows are older than the export, so they belong in the mirror alone."
              + " For what the table holds now, audit and query the mirror.");
    } else if (!mirrored && report.count(Fault.ONLY_IN_VOLT) > 0) {
      report.note(
          "Rows that are older than the export reach only a mirror. If that is what these are, turn"
              + " on the stream's mirror, and audit that.");
    }
    if (valuesHidden) {
      report.note("Add --show-values to see which rows these are.");
    }
    report.set("rounded", rounded);
    if (rounded > 0) {
      report.note(
          rounded + " rows match only as CSV carries them: in milliseconds, with 'NULL' as null.");
    }
  }
}
