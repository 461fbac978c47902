package io.voltlake.sink.cut;

import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.cut.ExportStatistics.Replica;
import io.voltlake.sink.cut.WaitingCut.Handed;
import io.voltlake.sink.cut.WaitingCut.Handover;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** One waiting cut, which VoltDB has handed over, set beside the tables as they are now. */
final class Comparison {
  private final WaitingCut cut;
  private final Tables tables;
  private final Optional<Cut> previous;
  private final Map<Source, List<Replica>> atBarrier;
  private final Map<String, Tables.Snapshot> snapshots = new HashMap<>();
  private final List<Cut.Position> positions = new ArrayList<>();
  private final SortedMap<String, String> heldBy = new TreeMap<>();

  Comparison(WaitingCut cut, Tables tables, Optional<Cut> previous, Set<String> idle)
      throws IOException {
    this.cut = cut;
    this.tables = tables;
    this.previous = previous;
    this.atBarrier = cut.atBarrier.bySource();
    for (String stream : cut.streams()) {
      tables.read(stream, idle.contains(stream)).ifPresent(table -> snapshots.put(stream, table));
    }
    for (Map.Entry<String, Handed> stream : new TreeMap<>(cut.handed).entrySet()) {
      compare(stream.getKey(), stream.getValue());
    }
  }

  List<Cut.Position> positions() {
    return positions;
  }

  /** The streams whose rows may still come, and what each waits for. */
  SortedMap<String, String> heldBy() {
    return heldBy;
  }

  /** A source whose rows were large enough that a full block may have moved its count. */
  Optional<Source> mayHaveFilledBlock() throws IOException {
    for (Map.Entry<Source, Long> doubt : cut.exact.mayHaveFilledBlock().entrySet()) {
      Source source = doubt.getKey();
      long partition = cut.layout.rowPartition(source);
      IdentityRange rows =
          new IdentityRange(
              partition,
              partition,
              doubt.getValue() + 1,
              cut.position(source),
              cut.atBarrier.databaseStarted(),
              Long.MAX_VALUE);
      Tables.Snapshot table = snapshots.get(source.stream());
      if (table != null) {
        Tables.Measure found = tables.measure(source.stream(), table, rows);
        long unseen = Math.max(0, cut.position(source) - doubt.getValue() - found.rows());
        long widest = cut.layout.maxRowBytes(source.stream());
        if (found.bytes() + (unseen + 1) * widest >= Exactness.BLOCK_BYTES) {
          return Optional.of(source);
        }
      }
    }
    return Optional.empty();
  }

  private void compare(String stream, Handed handed) throws IOException {
    Tables.Snapshot table = snapshots.get(stream);
    Map<String, Long> progress = table == null ? Map.of() : table.state().progress();
    if (handed.endOfQueue().filter(reached -> !reached.test(progress)).isPresent()) {
      heldBy.put(stream, "its rows are in Kafka, and not in its table yet");
      return;
    }
    // Only the direct route stores no progress. Any other has a queue, which must be seen.
    boolean nothingMoreComes =
        handed.how() == Handover.CERTAIN && (handed.endOfQueue().isPresent() || progress.isEmpty());
    if (table == null) {
      withoutTable(stream, nothingMoreComes, handed.endOfQueue().isPresent());
      return;
    }
    Map<Long, Source> sources = sourcesByRowPartition(stream);
    for (Map.Entry<Long, Source> source : sources.entrySet()) {
      PartitionAccount account = new PartitionAccount(tables, stream, table, source.getKey());
      Cut.Position position =
          account.at(
              cut.position(source.getValue()),
              cut.barrierMicros,
              barrierEnded(),
              notBefore(source.getValue()));
      long knownLost =
          previous
              .flatMap(last -> last.of(stream, source.getKey()))
              .map(Cut.Position::missingRows)
              .orElse(0L);
      if (!nothingMoreComes
          && position.missingRows() > Math.max(knownLost, account.recordedGapRows())) {
        heldBy.put(stream, "VoltDB has sent rows that are not in its table yet");
      }
      positions.add(position);
    }
    // A cluster that has shrunk adds nothing to the partitions that it gave up.
    for (long partition : table.ledger().partitions().keySet()) {
      if (!sources.containsKey(partition)) {
        PartitionAccount account = new PartitionAccount(tables, stream, table, partition);
        positions.add(account.at(account.lastStored(), cut.barrierMicros, barrierEnded(), 0));
      }
    }
  }

  /**
   * A stream with no table has no rows yet, or has lost them all, or goes to another system. We
   * take it for the last, and leave it out of the cut, when VoltDB has delivered its rows, no
   * stream of its target has a table or topic here, and a stream of another target has a table
   * here.
   */
  private void withoutTable(String stream, boolean nothingMoreComes, boolean hasQueue) {
    boolean hasRows = cut.sources(stream).stream().anyMatch(source -> cut.position(source) > 0);
    boolean targetIsOurs =
        hasQueue
            || cut.streams().stream().allMatch(other -> target(other).equals(target(stream)))
            || snapshots.keySet().stream().anyMatch(other -> target(other).equals(target(stream)));
    if (hasRows && !nothingMoreComes) {
      heldBy.put(stream, "VoltDB has sent rows, and it has no table yet");
    } else if (hasRows && !targetIsOurs && snapshots.isEmpty()) {
      heldBy.put(
          stream,
          "it has no table, and nothing shows yet which export target is this lake. If its target is not, set cut.include=false for it");
    } else if (!hasRows || targetIsOurs) {
      sourcesByRowPartition(stream)
          .forEach(
              (partition, source) ->
                  positions.add(
                      new Cut.Position(
                          stream,
                          partition,
                          cut.position(source),
                          cut.position(source) > 0 ? barrierEnded() : 0,
                          cut.position(source),
                          0,
                          0,
                          OptionalLong.empty(),
                          OptionalLong.empty())));
    }
  }

  private Map<Long, Source> sourcesByRowPartition(String stream) {
    Map<Long, Source> sources = new TreeMap<>();
    for (Source source : cut.sources(stream)) {
      if (!cut.layout.isReplicated(stream) || source.partition() == 0 || cut.position(source) > 0) {
        sources.put(cut.layout.rowPartition(source), source);
      }
    }
    return sources;
  }

  private long barrierEnded() {
    return cut.atBarrier.clocks().getMax();
  }

  /** If a source has flushed a row since the database started, its last row is no older. */
  private long notBefore(Source source) {
    long started = cut.atBarrier.databaseStarted();
    return replicas(source).stream().anyMatch(replica -> replica.lastFlushedAt() >= started)
        ? started
        : 0;
  }

  private String target(String stream) {
    return replicas(cut.sources(stream).get(0)).get(0).target();
  }

  private List<Replica> replicas(Source source) {
    return atBarrier.getOrDefault(source, List.of());
  }
}
