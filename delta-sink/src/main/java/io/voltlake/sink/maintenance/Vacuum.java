package io.voltlake.sink.maintenance;

import com.google.common.collect.Lists;
import io.voltlake.sink.commit.Committer;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.delta.FileAction;
import io.voltlake.sink.delta.LedgerFiles;
import io.voltlake.sink.delta.LogCleaner;
import io.voltlake.sink.delta.LogSegment;
import io.voltlake.sink.maintenance.GarbageFinder.Candidate;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * Deletes what is past a table's retention: replaced files, orphans of crashes, old ledgers and the
 * start of the log.
 */
public final class Vacuum {
  /** The keys deleted, or that would be, and the size of those that are not log entries. */
  public record Result(List<String> files, long bytes, List<String> logFiles) {}

  private record View(TableState state, LogSegment segment) {
    TableDefinition definition() {
      return state.definition();
    }
  }

  private static final int FILES_PER_REQUEST = 1000;

  /** The most names that a pass holds at once, while the passes of many tables run beside it. */
  private static final int FEW_FILES = 5000;

  /** How far before the retention a daemon's first pass looks for changes. */
  private static final Duration FIRST_LOOK_BACK = Duration.ofDays(1);

  /** An idle table is still looked at on one pass in this many, which by default is once a day. */
  private static final int IDLE_PASSES = 144;

  private final OpenTable table;
  private final ObjectStore store;
  private final BooleanSupplier stopping;
  private final GarbageFinder finder;
  private final VacuumScope scope = new VacuumScope();
  private long vacuumedVersion = -1;
  private int skippedPasses;
  private long cleanedVersion = -1;
  private boolean cleanedAll;
  private volatile boolean hadMuchGarbage;

  public Vacuum(OpenTable table, BooleanSupplier stopping) {
    this.table = table;
    this.store = table.store();
    this.stopping = stopping;
    this.finder = new GarbageFinder(store, stopping);
  }

  /** Looks in all of the table's directories. */
  public Result run(boolean dryRun) throws IOException {
    long now = table.clock().millis();
    View view = currentView();
    long cutoff = now - retention().files().toMillis();
    List<Candidate> garbage =
        finder.find(
            finder.allDirectories(view.definition()), namesInUse(view, cutoff), now, cutoff);
    if (!dryRun) {
      garbage = delete(garbage, view, cutoff);
    }
    return result(
        garbage, dryRun ? expiredLog(view.segment(), now) : cleanLog(view.segment(), now));
  }

  /**
   * Frees space without writing anything, for a store that is full. This leaves out the orphans of
   * crashes, which may be deleted only after a commit.
   */
  public Result runWithoutCommit() throws IOException {
    long now = table.clock().millis();
    View view = currentView();
    long cutoff = now - retention().files().toMillis();
    List<Candidate> garbage =
        finder.find(
            finder.allDirectories(view.definition()), namesInUse(view, cutoff), now, cutoff);
    return result(deleteWithoutCommit(garbage, view), cleanLog(view.segment(), now));
  }

  /**
   * One of the daemon's passes over the files. It lists only the directories that {@link
   * VacuumScope} picks, and on an idle table it mostly makes no request at all.
   */
  void deleteDueFiles() throws IOException {
    long now = table.clock().millis();
    long cutoff = now - retention().files().toMillis();
    if (table.withCommitter(committer -> committer.state().version()) == vacuumedVersion
        && !scope.hasExpiredChanges(cutoff)
        && ++skippedPasses < IDLE_PASSES) {
      return;
    }
    View view = currentView();
    scope.startAt(cutoff - FIRST_LOOK_BACK.toMillis());
    Map<String, Long> unexpired = new HashMap<>();
    Set<String> inUse =
        namesInUse(
            view,
            cutoff,
            file -> {
              for (String key : file.keys()) {
                String directory = key.substring(0, Math.max(0, key.lastIndexOf('/')));
                if (directory.isEmpty()
                    || GarbageFinder.isPartition(view.definition(), directory)) {
                  scope.noteChange(directory, file.millis());
                  if (file.millis() >= cutoff) {
                    unexpired.merge(directory, file.millis(), Math::min);
                  }
                }
              }
            });
    if (scope.isSweepOver()) {
      scope.startSweep(finder.allDirectories(view.definition()), now);
    }
    Set<String> directories = scope.next(cutoff);
    directories.add(LedgerFiles.DIRECTORY);
    int most = hadMuchGarbage ? GarbageFinder.MAX_FILES : FEW_FILES;
    List<Candidate> garbage = finder.find(directories, inUse, now, cutoff, most);
    delete(garbage, view, cutoff);
    hadMuchGarbage = garbage.size() >= FEW_FILES;
    if (garbage.size() < most) {
      scope.finished(cutoff);
    }
    unexpired.forEach(scope::noteChange);
    vacuumedVersion = view.state().version();
    skippedPasses = 0;
  }

  /** Whether the next {@link #deleteDueFiles} may hold many names, because the last found many. */
  boolean expectsMuchGarbage() {
    return hadMuchGarbage;
  }

  /** One of the daemon's passes over the log. It may run beside {@link #deleteDueFiles}. */
  void cleanLogIfDue() throws IOException {
    long now = table.clock().millis();
    Optional<Duration> kept = retention().log();
    long committedMillis = table.withCommitter(committer -> committer.state().committedMillis());
    LogSegment segment = table.inTurn((committer, log) -> log.segment());
    // An idle log needs one more pass, once its last commit has expired.
    boolean allExpired = kept.isPresent() && committedMillis < now - kept.get().toMillis();
    if (segment.version() != cleanedVersion || (allExpired && !cleanedAll)) {
      List<String> keys = List.of();
      if (kept.isPresent()) {
        // Each batch lists the whole log, so a backlog goes in larger ones.
        int most = 0;
        while (keys.size() == most) {
          most = most == 0 ? FEW_FILES : 10 * FEW_FILES;
          keys = LogCleaner.expired(store, segment, now - kept.get().toMillis(), most);
          deleteInOrder(keys);
        }
      }
      cleanedAll = keys.isEmpty() && allExpired;
      cleanedVersion = segment.version();
    }
  }

  private View currentView() throws IOException {
    return table.inTurn(
        (committer, log) -> {
          log.catchUp();
          return new View(committer.writableState().copy(), log.segment());
        });
  }

  private Retention retention() throws IOException {
    return Retention.of(table.withCommitter(Committer::intendedDefinition));
  }

  private static Result result(List<Candidate> files, List<String> logFiles) {
    return new Result(
        files.stream().map(Candidate::key).toList(),
        files.stream().mapToLong(Candidate::size).sum(),
        logFiles);
  }

  /**
   * Deletes the candidates that no one can commit any more, and returns them.
   *
   * <p>Say a writer created a file at 09:00 and was paused before its commit. The file looks like
   * the orphan of a crash. So we first commit the horizon 09:00:00.001, after which no older file
   * may be added, and then look again: the writer has either committed by then, or never will.
   */
  private List<Candidate> delete(List<Candidate> candidates, View before, long cutoff)
      throws IOException {
    if (candidates.isEmpty()) {
      return candidates;
    }
    long horizon = candidates.stream().mapToLong(Candidate::createdMillis).max().orElseThrow() + 1;
    View after;
    try {
      after = commitHorizon(horizon);
    } catch (IOException failure) {
      // The store may be full, and then only deleting can make room for the commit.
      if (Refusal.of(failure).reason() != Refusal.Reason.UNAVAILABLE
          || deleteWithoutCommit(candidates, before).isEmpty()) {
        throw failure;
      }
      after = commitHorizon(horizon);
    }
    Set<String> inUse = namesInUse(after, cutoff);
    return deleteAll(candidates, file -> !inUse.contains(nameOf(file.key())));
  }

  private View commitHorizon(long horizon) throws IOException {
    return table.inTurn(
        (committer, log) -> {
          committer.fenceOffFilesBefore(horizon);
          return new View(committer.state().copy(), log.segment());
        });
  }

  /** No writer waits to commit a file that the log has removed, or one from before the horizon. */
  private List<Candidate> deleteWithoutCommit(List<Candidate> candidates, View view)
      throws IOException {
    Set<String> removed = new HashSet<>();
    Consumer<FileAction> collect =
        file -> {
          if (file.removed()) {
            file.keys().forEach(key -> removed.add(nameOf(key)));
          }
        };
    view.segment().files(store, collect);
    LogCleaner.oldestRemovals(store, collect);
    // A file that was committed after our view may have been removed since, and not long ago.
    Set<String> inUse =
        namesInUse(currentView(), table.clock().millis() - retention().files().toMillis());
    return deleteAll(
        candidates,
        file ->
            !inUse.contains(nameOf(file.key()))
                && (removed.contains(nameOf(file.key()))
                    || file.createdMillis() < view.state().vacuumHorizon()));
  }

  private List<Candidate> deleteAll(List<Candidate> candidates, Predicate<Candidate> dead)
      throws IOException {
    List<Candidate> files = candidates.stream().filter(dead).toList();
    for (List<Candidate> batch : Lists.partition(files, FILES_PER_REQUEST)) {
      checkNotStopping();
      store.deleteAll(batch.stream().map(Candidate::key).toList());
    }
    return files;
  }

  private List<String> expiredLog(LogSegment segment, long now) throws IOException {
    Optional<Duration> kept = retention().log();
    return kept.isEmpty()
        ? List.of()
        : LogCleaner.expired(store, segment, now - kept.get().toMillis());
  }

  private List<String> cleanLog(LogSegment segment, long now) throws IOException {
    List<String> keys = expiredLog(segment, now);
    deleteInOrder(keys);
    return keys;
  }

  /** One file at a time, because a batch has no order and the log must go oldest first. */
  private void deleteInOrder(List<String> keys) throws IOException {
    for (String key : keys) {
      checkNotStopping();
      store.delete(key);
    }
  }

  private Set<String> namesInUse(View view, long cutoff) throws IOException {
    return namesInUse(view, cutoff, file -> {});
  }

  /** By name alone, since another engine may spell a file's path in full. */
  private Set<String> namesInUse(View view, long cutoff, Consumer<FileAction> visitor)
      throws IOException {
    Set<String> names = new HashSet<>();
    view.segment()
        .files(
            store,
            visitor.andThen(
                file -> {
                  if (file.isInUseSince(cutoff)) {
                    file.keys().forEach(key -> names.add(nameOf(key)));
                  }
                }));
    names.addAll(ledgerNames(view.state()));
    return names;
  }

  static Set<String> ledgerNames(TableState state) {
    return LongStream.of(state.ledgerId(), state.expiredLedgerId())
        .mapToObj(id -> nameOf(LedgerFiles.key(id)))
        .collect(Collectors.toCollection(HashSet::new));
  }

  static String nameOf(String key) {
    return key.substring(key.lastIndexOf('/') + 1);
  }

  private void checkNotStopping() throws InterruptedIOException {
    if (stopping.getAsBoolean()) {
      throw new InterruptedIOException("stopping");
    }
  }
}
