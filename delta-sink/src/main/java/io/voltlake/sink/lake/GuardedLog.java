package io.voltlake.sink.lake;

import io.voltlake.sink.commit.Change;
import io.voltlake.sink.commit.Ledger;
import io.voltlake.sink.commit.Outcome;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.commit.TableLog;
import io.voltlake.sink.commit.TableState;
import java.io.IOException;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A log that never goes backwards. It refuses to show a table that was removed, replaced or
 * shortened, until the table is back or an operator has accepted the loss.
 *
 * <p>While the process runs it knows the exact version. Across a restart it has the lake's {@link
 * TableRecord}, which is written before a table's first rows, then every few seconds and at a stop.
 */
final class GuardedLog implements TableLog {
  private static final Logger LOG = LoggerFactory.getLogger(GuardedLog.class);
  private static final long SAVE_INTERVAL_MILLIS = 5000;

  private final TableLog log;
  private final TableStores stores;
  private final TableId id;
  private final InstantSource clock;
  private TableRecord known;
  private volatile TableRecord saved;
  private CompletableFuture<Boolean> saving = CompletableFuture.completedFuture(true);
  private long nextSaveMillis;
  private boolean refusing;

  /** {@code log} must not have been read yet, or the record could be newer than it. */
  GuardedLog(TableLog log, TableStores stores, TableId id, InstantSource clock) throws IOException {
    this.log = log;
    this.stores = stores;
    this.id = id;
    this.clock = clock;
    this.known = stores.recordOf(id);
    this.saved = known;
  }

  @Override
  public Optional<TableState> state() throws IOException {
    if (refusing) {
      log.reload();
    }
    if (known.loss(log.state()).isPresent()) {
      refusing = true;
      Lake.await(saving);
      TableRecord stored = stores.recordOf(id);
      if (stored.accepted() > known.accepted()) {
        known = stored;
        saved = stored;
        log.reload();
      } else if (stored.version() < 0) {
        stores.checkLakeIsThere();
      } else if (stored.id().equals(known.id()) && stored.version() < known.version()) {
        // The record lags by a few seconds, and a restart must not end the refusal.
        stores.save(id, known);
        saved = known;
      }
    }
    Optional<TableState> state = log.state();
    Optional<Refusal> refusal = known.refusal(location(), state);
    refusing = refusal.isPresent();
    if (refusing) {
      throw refusal.get();
    } else if (state.isPresent() && isThisTable(state.get())) {
      known = TableRecord.of(id, state, known.accepted());
    }
    return state;
  }

  /** Someone else's table in our place is refused anyway, and may be moved away freely. */
  private boolean isThisTable(TableState state) {
    return state.definition().isOurs() && TableId.of(state.definition()).equals(id);
  }

  @Override
  public Outcome commit(Change change) throws IOException {
    if (state().isEmpty()) {
      // Another process may have created the table since we looked, and it may be gone again.
      known = stores.recordOf(id);
      if (known.version() >= 0) {
        log.reload();
        return new Outcome.Stale();
      }
      stores.checkLakeIsThere();
    } else if (!known.id().equals(saved.id())) {
      save();
    }
    return log.commit(change);
  }

  /**
   * Starts to bring the lake's record up to date, unless that was done a moment ago. On a slow
   * store this takes almost as long as a commit, so the next commit does not wait for it.
   */
  void saveIfDue(Platform platform) {
    if (saving.isDone() && clock.millis() >= nextSaveMillis && isUnsaved()) {
      nextSaveMillis = clock.millis() + SAVE_INTERVAL_MILLIS;
      TableRecord record = known;
      CompletableFuture<Boolean> done = platform.newFuture();
      platform.threads().execute(() -> saveBeside(record, done));
      saving = done;
    }
  }

  private void saveBeside(TableRecord record, CompletableFuture<Boolean> done) {
    try {
      stores.save(id, record);
      saved = record;
    } catch (IOException failure) {
      LOG.debug("The lake's record of {} is not up to date", id.name(), failure);
    } finally {
      done.complete(true);
    }
  }

  void save() throws IOException {
    Lake.await(saving); // Or an older record could be written last.
    if (isUnsaved()) {
      nextSaveMillis = clock.millis() + SAVE_INTERVAL_MILLIS;
      stores.save(id, known);
      saved = known;
    }
  }

  private boolean isUnsaved() {
    return !refusing && !known.equals(saved);
  }

  @Override
  public String location() {
    return log.location();
  }

  @Override
  public void catchUp() throws IOException {
    log.catchUp();
  }

  @Override
  public void reload() throws IOException {
    log.reload();
  }

  @Override
  public Ledger readLedger(long ledgerId) throws IOException {
    return log.readLedger(ledgerId);
  }

  @Override
  public long writeLedger(Ledger ledger, long createdMillis) throws IOException {
    return log.writeLedger(ledger, createdMillis);
  }
}
