package io.voltlake.sink.delta;

import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Deletes the start of a log, oldest first. {@link DeltaTableLog} depends on that order. */
public final class LogCleaner {
  /** The most files that one pass deletes; the next pass goes on. */
  private static final int MAX_FILES = 100_000;

  private static final int MAX_OLD_ENTRIES = 1000;

  private LogCleaner() {}

  /**
   * The keys, in the order of deletion, that no version written since a time needs. Two checkpoints
   * at or before {@code inUse} stay, so that a reader can fall back past a bad one.
   */
  public static List<String> expired(ObjectStore store, LogSegment inUse, long beforeMillis)
      throws IOException {
    return expired(store, inUse, beforeMillis, MAX_FILES);
  }

  /** The first {@code most} of those keys. */
  public static List<String> expired(
      ObjectStore store, LogSegment inUse, long beforeMillis, int most) throws IOException {
    NavigableSet<String> oldest = new TreeSet<>();
    ObjectStore.Visitor collect =
        file -> {
          if (!file.directory() && LogFiles.versionOf(file.name()).isPresent()) {
            oldest.add(file.name());
          }
          if (oldest.size() > most) {
            oldest.pollLast();
          }
        };
    long keepFrom =
        LogListing.of(store, 0, Long.MAX_VALUE, collect).checkpoints().stream()
            .filter(checkpoint -> checkpoint.version() < inUse.firstEntry())
            .skip(1)
            .filter(checkpoint -> checkpoint.writtenMillis() < beforeMillis)
            .mapToLong(Checkpoint::version)
            .findFirst()
            .orElse(0);
    return oldest.headSet(LogFiles.prefix(keepFrom)).stream()
        .map(name -> LogFiles.DIRECTORY + "/" + name)
        .toList();
  }

  /**
   * Visits the files that the log's oldest entries remove, which checkpoints may have forgotten.
   */
  public static void oldestRemovals(ObjectStore store, Consumer<FileAction> visitor)
      throws IOException {
    LogListing listing = LogListing.of(store, 0);
    for (long version = listing.oldest();
        version <= listing.latest() && version - listing.oldest() < MAX_OLD_ENTRIES;
        version++) {
      Optional<byte[]> entry = store.read(LogFiles.entry(version));
      if (entry.isPresent()) {
        LogFiles.actions(store, version, entry.get())
            .forEach(
                action -> FileAction.of(action).filter(FileAction::removed).ifPresent(visitor));
      }
    }
  }
}
