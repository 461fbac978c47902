package io.voltlake.sink.commit;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table's log and files, with the ledger that the log points to. For one thread at a time. */
public final class Table {
  private final TableLog log;
  private final DataFiles files;
  private final @Nullable Table retracted;
  private final @Nullable Opener erasedOpener;
  private @Nullable Table erased;
  private long expiredId;
  private Ledger expired = Ledger.EMPTY;
  private long storedId;
  private Ledger stored = Ledger.EMPTY;
  private @Nullable Recounted recounted;

  private record Recounted(String tableId, long version, Ledger ledger) {}

  /** Opens a side table that few streams have. */
  public interface Opener {
    Table open() throws IOException;
  }

  public Table(TableLog log, DataFiles files) {
    this(log, files, null);
  }

  /** {@code retracted} is the stream's side table, which need not exist. */
  public Table(TableLog log, DataFiles files, @Nullable Table retracted) {
    this(log, files, retracted, null);
  }

  /** {@code erased} opens the side table of erased identities. */
  public Table(TableLog log, DataFiles files, @Nullable Table retracted, @Nullable Opener erased) {
    this.erasedOpener = erased;
    this.log = log;
    this.files = files;
    this.retracted = retracted;
  }

  Table withRetracted(@Nullable Table side) {
    return new Table(log, files, side, erasedOpener);
  }

  public TableLog log() {
    return log;
  }

  public DataFiles files() {
    return files;
  }

  /**
   * The ledger as of a version. If another engine has changed rows since our last commit, this
   * reads every file's identities to see which are gone; our next commit stores the answer.
   */
  public Ledger ledger(TableState state) throws IOException {
    if (state.foreignChange().isEmpty()) {
      return committedLedger(state);
    } else if (recounted == null
        || recounted.version() != state.version()
        || !recounted.tableId().equals(state.id())) {
      Recount recount = new Recount(committedLedger(state));
      recount.add(expired(state));
      recount.read(state.files().values(), files);
      if (retracted != null && state.retractedRows() > 0) {
        recount.read(retracted.currentFiles(), retracted.files);
      }
      ErasedRows gone = erased(state);
      recount.read(gone.files(), gone.reader());
      recounted = new Recounted(state.id(), state.version(), recount.result());
    }
    return recounted.ledger();
  }

  /** The identities of the rows that had expired as of a version. No run has a number missing. */
  public Ledger expired(TableState state) throws IOException {
    if (state.expiredLedgerId() != expiredId) {
      expired =
          state.expiredLedgerId() == 0 ? Ledger.EMPTY : log.readLedger(state.expiredLedgerId());
      expiredId = state.expiredLedgerId();
    }
    return expired;
  }

  /** The rows that were erased as of a version, and perhaps some that are about to be. */
  public ErasedRows erased(TableState state) throws IOException {
    if (erasedOpener == null || !state.slots().containsKey(Slots.ERASED_LIST)) {
      return new ErasedRows(List.of(), files);
    } else if (erased == null) {
      erased = erasedOpener.open();
    }
    erased.log.catchUp();
    Optional<TableState> side = erased.log.state();
    if (side.isEmpty()) {
      throw Refusal.incompatible(
          erased.log.location()
              + ": this table is gone, and erased rows would come back without it. Restore it from a backup.");
    }
    return new ErasedRows(List.copyOf(side.get().files().values()), erased.files);
  }

  /** The live files, read afresh; none if there is no table. */
  Collection<DataFile> currentFiles() throws IOException {
    log.reload();
    return log.state().map(state -> state.files().values()).orElse(List.of());
  }

  private Ledger committedLedger(TableState state) throws IOException {
    if (state.ledgerId() != storedId) {
      stored = state.ledgerId() == 0 ? Ledger.EMPTY : log.readLedger(state.ledgerId());
      storedId = state.ledgerId();
    }
    return stored.endingAt(state.slots());
  }

  /** The slots that make {@code next} the table's ledger. Writes a file only if they need one. */
  Map<String, Long> slotsFor(TableState state, Ledger next, long createdMillis) throws IOException {
    Map<String, Long> slots = next.ends();
    if (!committedLedger(state).endingAt(slots).equals(next)) {
      storedId = log.writeLedger(next, createdMillis);
      stored = next;
      slots.put(Slots.LEDGER, storedId);
    }
    return slots;
  }
}
