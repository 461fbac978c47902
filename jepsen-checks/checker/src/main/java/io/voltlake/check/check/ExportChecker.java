package io.voltlake.check.check;

import io.voltlake.check.history.Digest;
import io.voltlake.check.history.Fate;
import io.voltlake.check.history.History;
import io.voltlake.check.history.IdTable;
import io.voltlake.check.history.Operation;
import io.voltlake.check.history.Writes;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/** Judges an export against the clients' writes and the database's final read, id by id. */
public final class ExportChecker {
  private final History history;
  private final Writes writes;
  private final IdCursor written;
  private final IdCursor stored;
  private final IdCursor exported;
  private final Map<Anomaly, LongList> offenders = new EnumMap<>(Anomaly.class);
  private final BitSet partlyExported = new BitSet();
  private final BitSet partlyMissing = new BitSet();
  private long confirmed;

  private ExportChecker(History history) {
    this.history = history;
    writes = history.writes();
    written = new IdCursor(writes.rows());
    stored = new IdCursor(history.databaseRead().orElseGet(IdTable::new));
    exported = new IdCursor(history.exportRead().orElseGet(IdTable::new));
  }

  public static Verdict check(History history) {
    return new ExportChecker(history).judge();
  }

  private Verdict judge() {
    while (written.hasNext() || stored.hasNext() || exported.hasNext()) {
      long id = Math.min(written.peek(), Math.min(stored.peek(), exported.peek()));
      written.take(id);
      stored.take(id);
      exported.take(id);
      Operation.Type outcome = writes.bestOutcome(written.from(), written.to());
      confirmed += outcome == Operation.Type.OK ? 1 : 0;
      if (history.exportRead().isPresent()) {
        judge(id, outcome);
      } else if (history.databaseRead().isPresent()) {
        judgeWithoutExport(id, outcome);
      }
    }
    reportTornTransactions();
    Verdict.Totals totals =
        new Verdict.Totals(
            history.operations(),
            written.distinct(),
            confirmed,
            stored.distinct(),
            exported.distinct());
    return new Verdict(offenders, doubts(), totals);
  }

  /** An id that was never attempted has the outcome {@code FAIL}. */
  private void judge(long id, Operation.Type outcome) {
    noteTransactions(outcome, exported.present());
    if (!exported.present()) {
      report(Anomaly.LOST, id, outcome == Operation.Type.OK || stored.present());
      return;
    }
    Fate fate = Fate.of(exported.firstMark());
    boolean insertMissing = !fate.inserted() && outcome != Operation.Type.FAIL;
    report(
        Anomaly.LOST,
        id,
        insertMissing || (fate.state() == Fate.State.REMOVED && stored.present()));
    report(Anomaly.PHANTOM, id, isPhantom(outcome, fate));
    report(Anomaly.DUPLICATE, id, exported.to() - exported.from() > 1);
    report(Anomaly.CORRUPT, id, isCorrupt(outcome, fate));
  }

  /**
   * Where the database contradicts the client, the export must contradict one of them. A confirmed
   * id that VoltDB lacks is lost if it was not exported, and a phantom if it was.
   */
  private void judgeWithoutExport(long id, Operation.Type outcome) {
    noteTransactions(outcome, stored.present());
    report(Anomaly.LOST, id, outcome == Operation.Type.OK && !stored.present());
    report(Anomaly.PHANTOM, id, outcome == Operation.Type.FAIL && stored.present());
  }

  private boolean isPhantom(Operation.Type outcome, Fate fate) {
    // An update can give a row a key that no client inserted.
    if (outcome == Operation.Type.FAIL && fate.inserted()) {
      return true;
    }
    boolean shouldBeStored =
        fate.state() == Fate.State.UNCHANGED || fate.state() == Fate.State.UPDATED;
    return shouldBeStored && history.databaseRead().isPresent() && !stored.present();
  }

  private boolean isCorrupt(Operation.Type outcome, Fate fate) {
    IntPredicate mayHaveApplied =
        row -> writes.outcome(row) != Operation.Type.FAIL || outcome == Operation.Type.FAIL;
    for (int row = exported.from(); row < exported.to(); row++) {
      long digest = exported.digest(row);
      if (contradicts(stored, any -> true, digest)
          || (fate.state() == Fate.State.UNCHANGED
              && contradicts(written, mayHaveApplied, digest))) {
        return true;
      }
    }
    return false;
  }

  /** Whether the chosen rows all have payloads, and none has this one. */
  private static boolean contradicts(IdCursor rows, IntPredicate chosen, long digest) {
    for (int row = rows.from(); row < rows.to(); row++) {
      if (chosen.test(row) && (rows.digest(row) == digest || rows.digest(row) == Digest.NONE)) {
        return false;
      }
    }
    return rows.present() && digest != Digest.NONE;
  }

  /** If an id was written more than once, only the attempts with the best outcome count. */
  private void noteTransactions(Operation.Type outcome, boolean present) {
    for (int row = written.from(); row < written.to(); row++) {
      if (!present) {
        partlyMissing.set(writes.transaction(row));
      } else if (writes.outcome(row) == outcome) {
        partlyExported.set(writes.transaction(row));
      }
    }
  }

  private void reportTornTransactions() {
    BitSet torn = (BitSet) partlyExported.clone();
    torn.and(partlyMissing);
    IdTable rows = writes.rows();
    for (int row = 0; row < rows.size(); row++) {
      if (torn.get(writes.transaction(row))) {
        torn.clear(writes.transaction(row));
        report(Anomaly.TORN, rows.id(row), true);
      }
    }
  }

  private void report(Anomaly anomaly, long id, boolean found) {
    if (found) {
      offenders.computeIfAbsent(anomaly, any -> new LongArrayList()).add(id);
    }
  }

  private List<String> doubts() {
    List<String> doubts = new ArrayList<>();
    if (confirmed == 0) {
      doubts.add("No write was confirmed, so the history shows nothing.");
    }
    if (history.databaseRead().isEmpty()) {
      doubts.add("No :db-read succeeded after the last write.");
    }
    if (history.exportRead().isEmpty()) {
      doubts.add("No :export-read succeeded after the last write. Add one, or give --table.");
    }
    return doubts;
  }
}
