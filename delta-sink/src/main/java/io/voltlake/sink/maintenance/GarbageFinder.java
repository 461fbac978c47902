package io.voltlake.sink.maintenance;

import io.voltlake.sink.commit.DeletionVector;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.delta.LedgerFiles;
import io.voltlake.sink.delta.LogFiles;
import io.voltlake.sink.parquet.FileNames;
import io.voltlake.sink.storage.DiskStore;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Lists files that vacuum may delete: only in the table's own directories, and of names it knows.
 */
final class GarbageFinder {
  record Candidate(String key, long size, long createdMillis) {}

  /** The most files that one pass finds; the next pass goes on. */
  static final int MAX_FILES = 50_000;

  /**
   * Delta's usual retention. Other engines know nothing of our horizon, so a file of theirs that no
   * commit mentions may belong to a job that is still running.
   */
  private static final Duration FOREIGN_RETENTION = Duration.ofDays(7);

  private final ObjectStore store;
  private final BooleanSupplier stopping;

  GarbageFinder(ObjectStore store, BooleanSupplier stopping) {
    this.store = store;
    this.stopping = stopping;
  }

  List<String> allDirectories(TableDefinition table) throws IOException {
    List<String> directories =
        new ArrayList<>(List.of("", LedgerFiles.DIRECTORY, LogFiles.DIRECTORY));
    store.list(
        "",
        "",
        file -> {
          if (file.directory() && isPartition(table, file.name())) {
            directories.add(file.name());
          }
        });
    return directories;
  }

  static boolean isPartition(TableDefinition table, String directory) {
    return !directory.contains("/") && FileNames.isPartitionDirectory(table, directory);
  }

  /** The files in some directories that are older than the cutoff, and not among those in use. */
  List<Candidate> find(Collection<String> directories, Set<String> inUse, long now, long cutoff)
      throws IOException {
    return find(directories, inUse, now, cutoff, MAX_FILES);
  }

  List<Candidate> find(
      Collection<String> directories, Set<String> inUse, long now, long cutoff, int most)
      throws IOException {
    long foreignCutoff = Math.min(cutoff, now - FOREIGN_RETENTION.toMillis());
    List<Candidate> garbage = new ArrayList<>();
    for (String directory : directories) {
      if (stopping.getAsBoolean()) {
        throw new InterruptedIOException("stopping");
      }
      store.list(
          directory,
          "",
          file -> {
            OptionalLong ours = createdMillis(directory, file);
            long created = ours.orElse(file.modifiedMillis());
            boolean expired =
                ours.isPresent()
                    ? created < cutoff
                    : created < foreignCutoff && isDataFile(directory, file.name());
            if (expired
                && !file.directory()
                && !inUse.contains(file.name())
                && garbage.size() < most) {
              String key = directory.isEmpty() ? file.name() : directory + "/" + file.name();
              garbage.add(new Candidate(key, file.size(), created));
            }
          });
    }
    return garbage;
  }

  /** When we created a file; empty if it is not ours, or is part of the log. */
  private static OptionalLong createdMillis(String directory, ObjectStore.Entry file) {
    String name = file.name();
    if (name.startsWith(".") && name.endsWith(DiskStore.PARTIAL_SUFFIX)) {
      return OptionalLong.of(file.modifiedMillis());
    } else if (directory.equals(LedgerFiles.DIRECTORY)) {
      return LedgerFiles.createdMillis(name);
    } else if (!isDataFile(directory, name)) {
      return OptionalLong.empty();
    }
    return isVectorFile(name) ? DeletionVector.createdMillis(name) : FileNames.createdMillis(name);
  }

  private static boolean isVectorFile(String name) {
    return name.startsWith("deletion_vector_") && name.endsWith(".bin");
  }

  private static boolean isDataFile(String directory, String name) {
    return !directory.equals(LogFiles.DIRECTORY)
        && !directory.equals(LedgerFiles.DIRECTORY)
        && (name.endsWith(".parquet") || isVectorFile(name))
        && !name.startsWith("_")
        && !name.startsWith(".");
  }
}
