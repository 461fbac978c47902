package io.voltlake.sink.maintenance;

import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.delta.LedgerFiles;
import io.voltlake.sink.delta.LogCleaner;
import io.voltlake.sink.delta.LogFiles;
import io.voltlake.sink.delta.LogSegment;
import io.voltlake.sink.parquet.FileNames;
import io.voltlake.sink.storage.DiskStore;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Deletes what is past a table's retention: replaced files, orphans of crashes, old ledgers and the
 * start of the log. It looks only in the table's own directories, and only at names that it knows.
 */
public final class Vacuum {
  /** The keys deleted, or that would be, and the size of those that are not log entries. */
  public record Result(List<String> files, long bytes, List<String> logFiles) {}

  private record Candidate(String key, long size, long createdMillis) {}

  private record View(TableState state, LogSegment segment) {}

  /** The most files that one pass deletes; the next pass goes on. */
  private static final int MAX_FILES = 50_000;

  private final OpenTable table;
  private final ObjectStore store;
  private final BooleanSupplier stopping;

  public Vacuum(OpenTable table, BooleanSupplier stopping) {
    this.table = table;
    this.store = table.store();
    this.stopping = stopping;
  }

  public Result run(boolean dryRun) throws IOException {
    long now = table.clock().millis();
    View view =
        table.inTurn(
            (committer, log) -> {
              log.catchUp();
              return new View(committer.writableState().copy(), log.segment());
            });
    Retention retention =
        Retention.of(table.inTurn((committer, log) -> committer.intendedDefinition()));
    long cutoff = now - retention.files().toMillis();
    List<Candidate> garbage = findGarbage(view, cutoff);
    if (!dryRun && !garbage.isEmpty()) {
      long horizon = garbage.stream().mapToLong(Candidate::createdMillis).max().orElseThrow() + 1;
      view =
          table.inTurn(
              (committer, log) -> {
                committer.fenceOffFilesBefore(horizon);
                return new View(committer.state().copy(), log.segment());
              });
      // From that commit on none of these can be added, so those not in use then never will be.
      Set<String> inUse = namesInUse(view, cutoff);
      garbage.removeIf(file -> inUse.contains(nameOf(file.key())));
    }
    List<String> logFiles =
        retention.log().isEmpty()
            ? List.of()
            : LogCleaner.expired(store, view.segment(), now - retention.log().get().toMillis());
    Result result =
        new Result(
            garbage.stream().map(Candidate::key).toList(),
            garbage.stream().mapToLong(Candidate::size).sum(),
            logFiles);
    if (!dryRun) {
      delete(result.files());
      delete(result.logFiles());
    }
    return result;
  }

  private List<Candidate> findGarbage(View view, long cutoff) throws IOException {
    Set<String> inUse = namesInUse(view, cutoff);
    List<String> directories =
        new ArrayList<>(List.of("", LedgerFiles.DIRECTORY, LogFiles.DIRECTORY));
    List<Candidate> garbage = new ArrayList<>();
    for (int next = 0; next < directories.size() && !stopping.getAsBoolean(); next++) {
      String directory = directories.get(next);
      store.list(
          directory,
          "",
          file -> {
            if (!file.directory()) {
              long created = createdMillis(directory, file).orElse(Long.MAX_VALUE);
              if (created < cutoff && !inUse.contains(file.name()) && garbage.size() < MAX_FILES) {
                garbage.add(
                    new Candidate(
                        directory.isEmpty() ? file.name() : directory + "/" + file.name(),
                        file.size(),
                        created));
              }
            } else if (directory.isEmpty()
                && FileNames.isPartitionDirectory(view.state().definition(), file.name())) {
              directories.add(file.name());
            }
          });
    }
    return garbage;
  }

  /** Empty for a file that is none of vacuum's business. */
  private static OptionalLong createdMillis(String directory, ObjectStore.Entry file) {
    String name = file.name();
    if (name.startsWith(".") && name.endsWith(DiskStore.PARTIAL_SUFFIX)) {
      return OptionalLong.of(file.modifiedMillis());
    } else if (directory.equals(LedgerFiles.DIRECTORY)) {
      return LedgerFiles.createdMillis(name);
    } else if (directory.equals(LogFiles.DIRECTORY)
        || !name.endsWith(".parquet")
        || name.startsWith("_")
        || name.startsWith(".")) {
      return OptionalLong.empty();
    }
    return OptionalLong.of(FileNames.createdMillis(name).orElse(file.modifiedMillis()));
  }

  /** By name alone, since another engine may spell a file's path in full. */
  private Set<String> namesInUse(View view, long cutoff) throws IOException {
    Set<String> names = new HashSet<>();
    view.segment().filesInUseSince(store, cutoff, key -> names.add(nameOf(key)));
    names.add(nameOf(LedgerFiles.key(view.state().ledgerId())));
    return names;
  }

  private static String nameOf(String key) {
    return key.substring(key.lastIndexOf('/') + 1);
  }

  private void delete(List<String> keys) throws IOException {
    for (String key : keys) {
      if (stopping.getAsBoolean()) {
        throw new InterruptedIOException("stopping");
      }
      store.delete(key);
    }
  }
}
