package io.voltlake.sink.cut;

import io.voltlake.sink.commit.Gap;
import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.Ledger;
import io.voltlake.sink.commit.Rewind;
import io.voltlake.sink.commit.Run;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Compares what a table holds of one partition with VoltDB's position.
 *
 * <pre>
 * table      1 2 3 . 5 6          position 8: 4, 7 and 8 are missing
 * table      1 2 3 4 5 6          position 4: 5 and 6 were rolled back if they are older than the
 *                                 barrier, and otherwise just belong to a later cut
 * </pre>
 */
final class PartitionAccount {
  private final Tables tables;
  private final String stream;
  private final Tables.Snapshot table;
  private final long partition;
  private final List<Run> standing;

  PartitionAccount(Tables tables, String stream, Tables.Snapshot table, long partition) {
    this.tables = tables;
    this.stream = stream;
    this.table = table;
    this.partition = partition;
    this.standing = table.ledger().standing(partition);
  }

  /** The last number in the table that no rewind has replaced. */
  long lastStored() {
    return standing.isEmpty() ? 0 : standing.get(standing.size() - 1).last();
  }

  /** The rows that the table itself has already recorded as lost. */
  long recordedGapRows() {
    return table.ledger().gaps(table.state().completeUpTo()).stream()
        .filter(gap -> gap.partition() == partition)
        .mapToLong(Gap::rows)
        .sum();
  }

  /**
   * The position, with what is missing and what is rolled back.
   *
   * @param barrierMicros no row behind the barrier was exported before this time
   * @param barrierEnded no row before the barrier was exported after this time
   * @param lastRowNotBefore the row at the position is known not to be older than this time
   */
  Cut.Position at(long position, long barrierMicros, long barrierEnded, long lastRowNotBefore)
      throws IOException {
    long present = 0;
    long stored = 0;
    boolean lastRowIsStale = false;
    for (Run run : standing) {
      if (run.first() <= position) {
        present += rowsUpTo(run, position);
        stored = Math.min(run.last(), position);
        lastRowIsStale = stored == position && run.latest() < lastRowNotBefore;
      }
      if (run.last() > position && run.latest() < barrierMicros) {
        stored = run.last();
      }
    }
    // If rows from before a recovery hide the loss of those that replaced them, we cannot tell how
    // many were lost, only that the last one was.
    long missing = Math.max(position - present, lastRowIsStale ? 1 : 0);
    long rolledBack = rolledBackRows(stored > position ? position + 1 : 0, barrierMicros);
    long latest = runs().stream().mapToLong(Run::latest).max().orElse(0);
    return new Cut.Position(
        stream,
        partition,
        position,
        // Missing rows may be delivered later, and be newer than any that the table has now.
        missing > 0 ? Math.max(latest, barrierEnded) : latest,
        missing,
        rolledBack,
        rolledBack == 0 ? Math.min(stored, position) : stored,
        OptionalLong.of(table.state().version()),
        OptionalLong.empty());
  }

  /** A merged run knows how many rows it lacks but not which, so those past the cut are counted. */
  private long rowsUpTo(Run run, long position) throws IOException {
    long numbers = Math.min(run.last(), position) - Math.max(1, run.first()) + 1;
    long missing = run.missing() + run.deleted();
    if (missing > 0 && run.last() > position) {
      IdentityRange later =
          new IdentityRange(
              partition, partition, position + 1, run.last(), run.earliest(), run.latest());
      missing -= Math.max(0, run.last() - position - tables.measure(stream, table, later).rows());
    }
    return Math.max(0, numbers - Math.max(0, missing));
  }

  /**
   * Asks the ledger for its rewinds as if the next row had come already.
   *
   * @param reused the number that VoltDB will give out again, or 0 for none
   */
  private long rolledBackRows(long reused, long barrierMicros) {
    List<Run> runs = new ArrayList<>(runs());
    if (reused > 0) {
      runs.add(new Run(reused, lastStored(), barrierMicros, barrierMicros, 0));
    }
    return new Ledger(Map.of(partition, runs))
        .rewinds(table.state().slots()).stream()
            .filter(rewind -> !rewind.settled())
            .mapToLong(Rewind::rows)
            .sum();
  }

  private List<Run> runs() {
    return table.ledger().partitions().getOrDefault(partition, List.of());
  }
}
