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
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Delta log in an object store.
 *
 * <p>Log clean-up deletes old entries, so put-if-absent alone does not prove that a commit is the
 * newest. Say a writer has read version 7 and pauses. Others commit up to 500, and delete 0 to 399.
 * The writer wakes and creates version 8, which no reader will ever see. Clean-up deletes oldest
 * first, so the writer reads version 7 back: if that is unchanged, 8 had not been deleted either. A
 * long-delayed copy of a request could put even 7 back, so if the last such check is over a minute
 * old, the writer also lists the log: nothing after 7 is deleted until a checkpoint after 7 exists.
 * A slow store thus costs one more request, and never stops a commit.
 */
public final class DeltaTableLog implements TableLog {
  private static final Logger LOG = LoggerFactory.getLogger(DeltaTableLog.class);
  private static final int CATCH_UP_LIMIT = 100;
  private static final long MAX_UNCONFIRMED_MILLIS = 60_000;

  private final ObjectStore store;
  private final InstantSource clock;
  private @Nullable LogState loaded;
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

  /** Reads the table as it is now, without keeping it or logging other engines' commits. */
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

  /** Whether readers must still replay entries from before a downgrade. */
  public boolean isDowngradedSinceCheckpoint() throws IOException {
    return loaded().isDowngradedSinceCheckpoint();
  }

  /** Makes later segments start from this checkpoint, so that they need no entry before it. */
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
    if (entries.size() == CATCH_UP_LIMIT || !headIsUnchanged(state)) {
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
    state.keepHead();
    loaded = state;
    return author;
  }

  /** Whether we can rule out that clean-up has deleted the version after the one last read. */
  private boolean headIsUnchanged(LogState state) throws IOException {
    byte[] stored = store.read(LogFiles.entry(state.version())).orElse(new byte[0]);
    if (!Arrays.equals(stored, state.head())) {
      return false;
    } else if (stored.length == 0) {
      // Another engine left only a checkpoint of this version.
      return LogListing.of(store, state.version()).newestCheckpoint() == state.version();
    }
    return !isOutOfDate() || LogListing.of(store, state.version() + 1).newestCheckpoint() < 0;
  }

  private boolean isOutOfDate() {
    return clock.millis() - confirmedMillis > MAX_UNCONFIRMED_MILLIS;
  }

  private void report(Authorship author) {
    if (!author.ours() && author.changesData()) {
      LOG.warn(
          "{}: another engine changed the table's data in {}. Exactly-once holds only for Voltlake's own commits; let no one else write here.",
          store.uri(""),
          author.description());
    } else if (author.downgrade()) {
      LOG.info("{}: the protocol was downgraded in {}.", store.uri(""), author.description());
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
    if (state.version() < 0 ? !isEmptyLocation() : isOutOfDate() && !headIsUnchanged(state)) {
      reload();
      return new Outcome.Stale();
    }
    long started = clock.millis();
    try {
      Optional<byte[]> entry = EntryWriter.commit(store, state, change, clock.millis());
      if (entry.isEmpty()) {
        return new Outcome.Stale();
      } else if (state.version() < 0
          ? LogListing.of(store, 0).newestCheckpoint() >= 0
          : !headIsUnchanged(state)) {
        reload();
        StrayEntry.withdraw(store, state, change);
        return new Outcome.Stale();
      }
      apply(state, entry.get());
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

  /** False if a table has appeared. Refuses other people's files, which vacuum would delete. */
  private boolean isEmptyLocation() throws IOException {
    Optional<String> otherFile = ForeignFiles.any(store);
    if (ForeignFiles.hasLog(store)) {
      return false;
    } else if (otherFile.isPresent()) {
      throw Refusal.incompatible(
          "%s: this location holds someone else's files, such as %s. Move them away, or give the stream another table.name or table.location."
              .formatted(location(), otherFile.get()));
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
