package io.voltlake.sink.commit;

import java.io.IOException;
import java.util.Map;

/** A table's log and files, with the ledger that the log points to. For one thread at a time. */
public final class Table {
  private final TableLog log;
  private final DataFiles files;
  private long storedId;
  private Ledger stored = Ledger.EMPTY;

  public Table(TableLog log, DataFiles files) {
    this.log = log;
    this.files = files;
  }

  public TableLog log() {
    return log;
  }

  public DataFiles files() {
    return files;
  }

  public Ledger ledger(TableState state) throws IOException {
    if (state.ledgerId() != storedId) {
      stored = state.ledgerId() == 0 ? Ledger.EMPTY : log.readLedger(state.ledgerId());
      storedId = state.ledgerId();
    }
    return stored.endingAt(state.slots());
  }

  /** The slots that make {@code next} the table's ledger. Writes a file only if they need one. */
  Map<String, Long> slotsFor(Ledger current, Ledger next, long createdMillis) throws IOException {
    Map<String, Long> slots = next.ends();
    if (!current.endingAt(slots).equals(next)) {
      storedId = log.writeLedger(next, createdMillis);
      stored = next;
      slots.put(Slots.LEDGER, storedId);
    }
    return slots;
  }
}
