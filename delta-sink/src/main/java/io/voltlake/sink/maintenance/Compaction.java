package io.voltlake.sink.maintenance;

import io.voltlake.sink.commit.Committer;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.commit.Rewrite;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.commit.TableState;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Merges small files. A crash at any point leaves at worst an orphan for vacuum. */
public final class Compaction {
  /** How many files were replaced by how many. */
  public record Result(int replaced, int written) {}

  private static final int MAX_LOST_RACES = 20;
  private static final long QUICK_MERGE_BYTES = 8 << 20;

  private final OpenTable table;
  private final BooleanSupplier stopping;
  private final CompactionPlanner planner;
  private final MergeBudget budget;

  /** A merge is abandoned at the next block once {@code stopping} is true. */
  public Compaction(OpenTable table, BooleanSupplier stopping) {
    this(table, stopping, MergeBudget.UNLIMITED);
  }

  Compaction(OpenTable table, BooleanSupplier stopping, MergeBudget budget) {
    this.budget = budget;
    this.table = table;
    this.stopping = stopping;
    this.planner =
        new CompactionPlanner(
            table.settings().get(MaintenanceSettings.TARGET_SIZE),
            table.settings().get(MaintenanceSettings.MIN_FILES));
  }

  /** A mirror's files must stay sorted, so its own rounds merge them. */
  static boolean appliesTo(TableState table) {
    return TableId.of(table.definition()).kind() != TableId.Kind.MIRROR;
  }

  /** Whether a merge's inputs are small enough to be held in the heap. */
  static boolean isQuick(List<DataFile> inputs) {
    return CompactionPlanner.size(inputs) <= QUICK_MERGE_BYTES;
  }

  /** Merges the small files that the table has now into as few as can be. */
  public Result mergeAll() throws IOException {
    Set<String> wanted = new HashSet<>(table.refresh().files().keySet());
    Result total = new Result(0, 0);
    for (int lostRaces = 0; lostRaces < MAX_LOST_RACES; ) {
      TableState state = table.refresh();
      List<List<DataFile>> merges =
          plannerFor(state.definition())
              .all(
                  state.files().values().stream()
                      .filter(file -> wanted.contains(file.key()))
                      .toList());
      if (merges.isEmpty() || !appliesTo(state)) {
        return total;
      }
      Optional<NewFile> merged = merge(state.definition(), merges.get(0));
      if (merged.isPresent()) {
        // The result may still be small enough for a further merge.
        wanted.add(DataFile.keyOf(merged.get().path()));
        total = new Result(total.replaced() + merges.get(0).size(), total.written() + 1);
      } else {
        lostRaces++;
      }
    }
    throw new IOException(
        table.store().uri("")
            + ": someone else keeps compacting the same files. Leave it to them.");
  }

  /** The merges that are due among some of the table's files. */
  public List<List<DataFile>> due(Collection<DataFile> files) {
    return planner.due(files, table.clock().millis());
  }

  List<List<DataFile>> due(TableDefinition definition, Collection<DataFile> files) {
    return plannerFor(definition).due(files, table.clock().millis());
  }

  private CompactionPlanner plannerFor(TableDefinition definition) {
    return planner.forColumns(definition.schema().size());
  }

  /** Whether merges should wait for a backlog to drain. */
  boolean yieldsToBacklog(Collection<DataFile> files) {
    return planner.yieldsToBacklog(files, table.clock().millis());
  }

  /** Replaces files of one partition by one file; empty if someone else replaced any first. */
  public Optional<NewFile> merge(TableDefinition definition, List<DataFile> inputs)
      throws IOException {
    NewFile merged;
    try {
      merged = copy(definition, inputs);
    } catch (NoSuchFileException vacuumed) {
      Map<String, DataFile> live = table.refresh().files();
      if (inputs.stream().allMatch(file -> live.containsKey(file.key()))) {
        throw vacuumed;
      }
      return Optional.empty();
    }
    return table.rewrite(Rewrite.compaction(definition.schema(), inputs, List.of(merged)))
        ? Optional.of(merged)
        : Optional.empty();
  }

  @SuppressWarnings("try") // The shares have only to be held.
  private NewFile copy(TableDefinition definition, List<DataFile> inputs) throws IOException {
    FileCopier copier = new FileCopier(table, definition, stopping);
    long rowGroups =
        plannerFor(definition).rowGroupsWorthKeeping(inputs, definition.schema().size());
    if (!isQuick(inputs)) {
      return copier.merge(table.files(), inputs, rowGroups, creationTime());
    }
    long bytes = CompactionPlanner.size(inputs);
    try (MergeBudget.Share held = budget.toFetch(bytes)) {
      DataFiles fetched = table.files();
      for (DataFile input : inputs) {
        copier.checkNotStopping();
        fetched = fetched.withFetched(input);
      }
      long created = creationTime(); // This waits for the table's turn, so it takes no encoder.
      try (MergeBudget.Share encoder = budget.toEncode(bytes, definition.schema().size())) {
        return copier.merge(fetched, inputs, rowGroups, created);
      }
    }
  }

  private long creationTime() throws IOException {
    return table.withCommitter(Committer::creationTime);
  }
}
