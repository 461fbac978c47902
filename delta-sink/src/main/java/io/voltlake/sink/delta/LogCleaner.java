package io.voltlake.sink.delta;

import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Deletes the start of a log, oldest first. {@link DeltaTableLog} depends on that order. */
public final class LogCleaner {
  /** The most files that one pass deletes; the next pass goes on. */
  private static final int MAX_FILES = 100_000;

  private LogCleaner() {}

  /**
   * The keys, in the order of deletion, that no version written since a time needs. Two checkpoints
   * at or before {@code inUse} stay, so that a reader can fall back past a bad one.
   */
  public static List<String> expired(ObjectStore store, LogSegment inUse, long beforeMillis)
      throws IOException {
    long keepFrom =
        LogListing.of(store, 0).checkpoints().stream()
            .filter(checkpoint -> checkpoint.version() < inUse.firstEntry())
            .skip(1)
            .filter(checkpoint -> checkpoint.writtenMillis() < beforeMillis)
            .mapToLong(Checkpoint::version)
            .findFirst()
            .orElse(0);
    NavigableSet<String> keys = new TreeSet<>();
    if (keepFrom > 0) {
      store.list(
          LogFiles.DIRECTORY,
          "",
          file -> {
            if (!file.directory() && LogFiles.versionOf(file.name()).orElse(keepFrom) < keepFrom) {
              keys.add(LogFiles.DIRECTORY + "/" + file.name());
            }
            if (keys.size() > MAX_FILES) {
              keys.pollLast();
            }
          });
    }
    return List.copyOf(keys);
  }
}
