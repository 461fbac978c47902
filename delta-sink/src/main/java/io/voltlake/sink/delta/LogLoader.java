package io.voltlake.sink.delta;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.TableSpec;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads a table's state, while others may be committing or cleaning its log. */
final class LogLoader {
  private static final Logger LOG = LoggerFactory.getLogger(LogLoader.class);
  private static final int MAX_ATTEMPTS = 10;
  private static final int MAX_LOOK_BACK = 100;

  private final ObjectStore store;
  private final Consumer<Authorship> foreignCommits;

  LogLoader(ObjectStore store, Consumer<Authorship> foreignCommits) {
    this.store = store;
    this.foreignCommits = foreignCommits;
  }

  LogState load() throws IOException {
    for (int attempt = 1; ; attempt++) {
      long from = hint();
      LogListing listing = LogListing.of(store, from);
      if (listing.checkpoints().isEmpty() && from > 0) {
        from = 0;
        listing = LogListing.of(store, from);
      }
      if (listing.isEmpty()) {
        return new LogState(store);
      }
      try {
        LogState state = replay(listing);
        if (isIntact(listing, from)) {
          return state;
        }
      } catch (NoSuchFileException missing) {
        if (listing.hasV2Checkpoint()) {
          throw Refusal.incompatible(
              store.uri(LogFiles.DIRECTORY)
                  + ": another engine turned on V2 checkpoints, and Voltlake reads only protocol (1, 2). With Delta 4 or Databricks, run: ALTER TABLE ... DROP FEATURE v2Checkpoint. Then run voltlake downgrade.");
        } else if (LogListing.of(store, from).newestCheckpoint() == listing.newestCheckpoint()) {
          throw missing; // With no newer checkpoint, clean-up cannot explain it.
        }
      }
      if (attempt == MAX_ATTEMPTS) {
        throw new IOException(
            store.uri(LogFiles.DIRECTORY)
                + ": the log changes faster than it can be read. Try again.");
      }
    }
  }

  /**
   * Whether the entries that we read are those that we listed. Had clean-up deleted one meanwhile,
   * a paused writer might have put another in its place. Clean-up needs a newer checkpoint.
   */
  private boolean isIntact(LogListing before, long from) throws IOException {
    LogListing after = LogListing.of(store, from, before.latest(), file -> {});
    return after.newestCheckpoint() == before.newestCheckpoint()
        || (before.latest() >= 0 && after.fingerprint() == before.fingerprint());
  }

  /** Only a hint: the pointer may be stale, damaged or absent. */
  private long hint() throws IOException {
    byte[] pointer = store.read(LogFiles.LAST_CHECKPOINT).orElse(new byte[0]);
    try {
      return Math.max(0, LogFiles.JSON.readTree(pointer).path("version").asLong());
    } catch (IOException damaged) {
      return 0;
    }
  }

  private LogState replay(LogListing listing) throws IOException {
    LogState state = start(listing);
    Deque<Authorship> foreign = foreignEntriesUpTo(state);
    foreign.stream()
        .filter(Authorship::changesData)
        .forEach(author -> state.noteForeignChange(author.description()));
    while (state.version() < listing.latest()) {
      Authorship author = state.applyNext(LogFiles.read(store, state.version() + 1));
      if (author.ours()) {
        foreign.clear();
      } else if (foreign.size() < MAX_LOOK_BACK) {
        foreign.add(author);
      }
    }
    if (state.table().flatMap(TableSpec::whyUnreadable).isEmpty()) {
      foreign.forEach(foreignCommits);
    }
    return state;
  }

  /** The newest checkpoint that can be read, or else an empty table. */
  private LogState start(LogListing listing) throws IOException {
    if (listing.checkpoints().isEmpty()) {
      return new LogState(store);
    }
    try {
      return LogState.at(store, listing.checkpoints().get(0));
    } catch (IOException failure) {
      LogState older = fallBack(listing.checkpoints().get(0)).orElseThrow(() -> failure);
      LOG.warn("Passing over a checkpoint that cannot be read: {}", failure.getMessage());
      return older;
    }
  }

  private Optional<LogState> fallBack(Checkpoint bad) throws IOException {
    for (Checkpoint checkpoint :
        LogListing.of(store, 0).alternatives(Optional.of(bad), bad.version())) {
      try {
        return Optional.of(LogState.at(store, checkpoint));
      } catch (IOException failure) {
        LOG.debug("An older checkpoint cannot be read either", failure);
      }
    }
    return store.read(LogFiles.entry(0)).map(first -> new LogState(store));
  }

  /**
   * What other engines committed since our last commit, which their checkpoint would hide. If the
   * log does not reach back that far, a DELETE may lie in between, and the state is told so.
   */
  private Deque<Authorship> foreignEntriesUpTo(LogState state) throws IOException {
    Deque<Authorship> foreign = new ArrayDeque<>();
    for (long version = state.version();
        version >= 0 && foreign.size() < MAX_LOOK_BACK;
        version--) {
      Optional<byte[]> entry =
          version == state.version()
              ? Optional.of(state.head()).filter(head -> head.length > 0)
              : store.read(LogFiles.entry(version));
      Authorship author =
          entry.isEmpty()
              ? null
              : Authorship.of(version, LogFiles.actions(store, version, entry.get()));
      if (author == null) {
        break;
      } else if (author.ours()) {
        return foreign;
      }
      foreign.addFirst(author);
    }
    long oldest = state.version() - foreign.size() + 1;
    if (oldest > 0) {
      state.noteForeignChange(
          "another engine's commit before version %d may have".formatted(oldest));
    }
    return foreign;
  }
}
