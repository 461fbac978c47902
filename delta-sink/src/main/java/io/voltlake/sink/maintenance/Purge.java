package io.voltlake.sink.maintenance;

import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.delta.Checkpoint;
import io.voltlake.sink.delta.LogCleaner;
import io.voltlake.sink.delta.LogSegment;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Deletes a table's whole history now, whatever its retention: every file that is not live, and
 * every log entry and checkpoint that could mention one. It is safe beside a writer, for the same
 * reasons as {@link Vacuum}, but a reader that is on an older version fails.
 */
public final class Purge {
  /**
   * Log clean-up keeps two checkpoints. The one before them may be written a second time, with
   * tombstones, by the housekeeping that any commit can start.
   */
  private static final int CHECKPOINTS = 3;

  private record Fence(TableState state, LogSegment segment) {}

  private final OpenTable table;
  private final ObjectStore store;

  public Purge(OpenTable table) {
    this.table = table;
    this.store = table.store();
  }

  /** Returns how many objects were deleted. */
  public long run() throws IOException {
    // Files go first: once the tombstones are gone, another engine's old file looks like work in
    // hand.
    long deleted = deleteDeadFiles(fence());
    for (int i = 0; i < CHECKPOINTS; i++) {
      Checkpoint written = fence().segment().writeCheckpoint(store, Long.MAX_VALUE);
      table.inTurn(
          (committer, log) -> {
            log.adopt(written);
            return written;
          });
    }
    LogSegment inUse = table.inTurn((committer, log) -> log.segment());
    for (List<String> old = expired(inUse); !old.isEmpty(); old = expired(inUse)) {
      for (String key : old) {
        store.delete(key);
        deleted++;
      }
    }
    return deleted;
  }

  private List<String> expired(LogSegment inUse) throws IOException {
    return LogCleaner.expired(store, inUse, Long.MAX_VALUE);
  }

  /** Commits a version with no file in it, after which no file that exists now can be added. */
  private Fence fence() throws IOException {
    return table.inTurn(
        (committer, log) -> {
          log.catchUp();
          committer.fenceOffFilesBefore(committer.creationTime() + 1);
          return new Fence(committer.state().copy(), log.segment());
        });
  }

  private long deleteDeadFiles(Fence fence) throws IOException {
    Set<String> inUse = Vacuum.ledgerNames(fence.state());
    Set<String> dead = new HashSet<>();
    fence
        .segment()
        .files(
            store,
            file -> {
              if (file.removed()) {
                dead.addAll(file.keys());
              } else {
                file.keys().forEach(key -> inUse.add(Vacuum.nameOf(key)));
              }
            });
    dead.removeIf(key -> inUse.contains(Vacuum.nameOf(key)) || CompactionPlanner.isElsewhere(key));
    store.deleteAll(dead);
    long deleted = dead.size();
    GarbageFinder finder = new GarbageFinder(store, () -> false);
    List<String> directories = finder.allDirectories(fence.state().definition());
    List<GarbageFinder.Candidate> orphans;
    do {
      orphans =
          finder.find(directories, inUse, table.clock().millis(), fence.state().vacuumHorizon());
      store.deleteAll(orphans.stream().map(GarbageFinder.Candidate::key).toList());
      deleted += orphans.size();
    } while (orphans.size() == GarbageFinder.MAX_FILES);
    for (String directory : directories) {
      if (GarbageFinder.isPartition(fence.state().definition(), directory)) {
        deleteIfEmpty(directory);
      }
    }
    return deleted;
  }

  /** On a disk a partition's directory outlives its files, and its name holds a value. */
  private void deleteIfEmpty(String directory) throws IOException {
    Optional<Path> path = store.localPath(directory);
    try {
      if (path.isPresent()) {
        Files.deleteIfExists(path.get());
      }
    } catch (DirectoryNotEmptyException inUse) {
      return;
    }
  }
}
