package io.voltlake.sink.delta;

import io.voltlake.sink.commit.Change;
import io.voltlake.sink.commit.Ledger;
import io.voltlake.sink.commit.Outcome;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.TableLog;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Delta log in an object store.
 *
 * <p>Log clean-up frees old versions, and a writer that slept through it could take one again.
 * Clean-up goes oldest first, so an entry is trusted only if, after it was written or read, the
 * entry that we last trusted is still there. A long-delayed copy of a request could put even that
 * one back, so after a silence the log is read anew.
 */
public final class DeltaTableLog implements TableLog {
  private static final Logger LOG = LoggerFactory.getLogger(DeltaTableLog.class);
  private static final int CATCH_UP_LIMIT = 100;
  private static final long LONG_SILENCE_MILLIS = 60_000;

  private final ObjectStore store;
  private final InstantSource clock;
  private @Nullable LogState loaded;
  private @Nullable StandaloneWriter writer;
  private long lastCommitted = -1;
  private long confirmedMillis;

  public DeltaTableLog(ObjectStore store, InstantSource clock) {
    this.store = store;
    this.clock = clock;
  }

  @Override
  public String location() {
    return store.uri("").replaceFirst("/$", "");
  }

  @Override
  public Optional<TableState> state() throws IOException {
    return loaded().table();
  }

  /** The table as it is now, for a reader that has no business reporting other engines' commits. */
  public Optional<TableState> peek() throws IOException {
    return new LogLoader(store, author -> {}).load().table();
  }

  /** The last version that we ourselves committed, or -1. */
  public long lastCommitted() {
    return lastCommitted;
  }

  /** The files of the version last read, for work on another thread. */
  public LogSegment segment() throws IOException {
    return loaded().segment();
  }

  /** Lets go of the entries that a new checkpoint covers. */
  public void adopt(Checkpoint checkpoint) throws IOException {
    loaded().adopt(checkpoint);
  }

  private LogState loaded() throws IOException {
    if (loaded == null) {
      confirmedMillis = clock.millis();
      loaded = new LogLoader(store, this::report).load();
    }
    return loaded;
  }

  @Override
  public void reload() {
    loaded = null;
    writer = null;
  }

  @Override
  public void catchUp() throws IOException {
    LogState state = loaded;
    if (state == null || state.version() < 0) {
      reload();
      return;
    }
    long started = clock.millis();
    List<byte[]> entries = new ArrayList<>();
    for (Optional<byte[]> next = store.read(LogFiles.entry(state.version() + 1));
        next.isPresent() && entries.size() < CATCH_UP_LIMIT;
        next = store.read(LogFiles.entry(state.version() + entries.size() + 1))) {
      entries.add(next.get());
    }
    if (entries.size() == CATCH_UP_LIMIT || !headStands(state)) {
      reload();
      return;
    }
    confirmedMillis = started;
    for (byte[] entry : entries) {
      report(apply(state, entry));
    }
  }

  private Authorship apply(LogState state, byte[] entry) throws IOException {
    loaded = null;
    Authorship author = state.applyNext(entry);
    loaded = state;
    return author;
  }

  private boolean headStands(LogState state) throws IOException {
    return Arrays.equals(store.read(LogFiles.entry(state.version())).orElse(null), state.head())
        && !wasSilent();
  }

  private boolean wasSilent() {
    return clock.millis() - confirmedMillis > LONG_SILENCE_MILLIS;
  }

  private void report(Authorship author) {
    if (!author.ours() && author.changesData()) {
      LOG.warn(
          "{}: another engine changed the table's data in {}. Exactly-once holds only for Voltlake's own commits; let no one else write here.",
          store.uri(""),
          author.description());
    } else if (!author.ours()) {
      LOG.info(
          "{}: another engine committed {}, which changed no data.",
          store.uri(""),
          author.description());
    }
  }

  @Override
  public Outcome commit(Change change) throws IOException {
    LogState state = loaded();
    if (wasSilent() || (state.version() < 0 && !isVacant())) {
      reload();
      return new Outcome.Stale();
    }
    long started = clock.millis();
    StandaloneWriter current = writer == null ? new StandaloneWriter(store, state) : writer;
    writer = null; // It keeps a picture of the log, which is right only after a success.
    try {
      Optional<byte[]> entry = current.commit(change, clock.millis());
      if (entry.isEmpty()) {
        return new Outcome.Stale();
      } else if (state.version() < 0
          ? LogListing.of(store, 0).newestCheckpoint() >= 0
          : !headStands(state)) {
        reload();
        return new Outcome.Stale();
      }
      apply(state, entry.get());
      writer = current;
      confirmedMillis = started;
      lastCommitted = state.version();
      return new Outcome.Committed(state.version());
    } catch (NoSuchFileException cleanedUp) {
      reload();
      return new Outcome.Stale();
    } catch (IOException failure) {
      return new Outcome.Unknown(failure);
    }
  }

  /** False if a table has appeared. Among other people's files, vacuum would do harm. */
  private boolean isVacant() throws IOException {
    AtomicReference<String> stranger = new AtomicReference<>("");
    store.list(
        "",
        "",
        file -> {
          if (!file.name().startsWith("_")
              && !file.name().startsWith(".")
              && !file.name().equals("lost+found")) {
            stranger.set(file.name());
          }
        });
    if (LogListing.of(store, 0).latest() >= 0) {
      return false;
    } else if (!"".equals(stranger.get())) {
      throw Refusal.incompatible(
          "%s: this location holds someone else's files, such as %s. Give the stream another table.name or table.location."
              .formatted(location(), stranger.get()));
    }
    return true;
  }

  @Override
  public Ledger readLedger(long id) throws IOException {
    return LedgerFiles.read(store, id);
  }

  @Override
  public long writeLedger(Ledger ledger, long createdMillis) throws IOException {
    return LedgerFiles.write(store, ledger, createdMillis);
  }
}
