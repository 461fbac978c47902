package io.voltlake.sink.commit;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Batches on their way into one commit. It is planned again each time the table has moved on. */
final class Append {
  private record Written(
      TableDefinition definition, int rows, long createdMillis, List<NewFile> files) {}

  private final List<Batch> batches;
  private final List<Block> blocks;
  private final RepeatFilter filter;
  private final SchemaFit fit;
  private final Table table;
  private final @Nullable Table retracted;
  private @Nullable Written written;

  Append(List<Batch> batches, SchemaFit fit, Table table, @Nullable Table retracted) {
    this.batches = batches;
    this.blocks = batches.stream().flatMap(batch -> batch.blocks().stream()).toList();
    this.filter = new RepeatFilter(blocks);
    this.fit = fit;
    this.table = table;
    this.retracted = retracted;
  }

  Change plan(TableState state, long createdMillis) throws IOException {
    TableDefinition definition = state.definition();
    for (Schema schema : blocks.stream().map(Block::schema).distinct().toList()) {
      definition = fit.extend(definition, schema);
    }
    Ledger ledger = table.ledger(state);
    dropRepeats(state, ledger);
    if (written == null
        || written.rows() != filter.freshCount()
        || !written.definition().equals(definition)
        || written.createdMillis() < state.vacuumHorizon()) {
      written =
          new Written(
              definition,
              filter.freshCount(),
              createdMillis,
              writeFiles(definition, createdMillis));
    }
    Invariants.require(
        written.files().stream().mapToLong(NewFile::rows).sum() == filter.freshCount(),
        "the new files hold exactly the rows that are not repeats");
    Map<Long, List<Run>> freshRuns = filter.freshRuns();
    Ledger next = ledger.plus(freshRuns, batches.stream().allMatch(Batch::direct));
    Invariants.require(
        freshRuns.entrySet().stream()
            .allMatch(
                partition ->
                    partition.getValue().stream()
                        .allMatch(
                            run -> next.runs(partition.getKey()).stream().anyMatch(run::isWithin))),
        "the ledger covers every stored row");
    Map<String, Long> slots = table.slotsFor(ledger, next, createdMillis);
    batches.forEach(
        batch ->
            batch.progress().forEach((name, value) -> slots.put(Slots.PROGRESS + name, value)));
    long claimed = batches.stream().mapToLong(Batch::completeUpTo).max().orElseThrow();
    long complete = Math.min(claimed, next.latest().orElse(Batch.INCOMPLETE));
    if (complete > state.completeUpTo()
        && !next.gaps(complete).equals(next.gaps(state.completeUpTo()))) {
      slots.put(Slots.COMPLETE, complete);
    }
    return new Change(Change.Purpose.APPEND, definition, written.files(), List.of(), slots);
  }

  private void dropRepeats(TableState state, Ledger ledger) throws IOException {
    filter.search(filter.suspects(ledger), state.files().values(), table.files());
    List<IdentityRange> remaining = state.retractedRows() > 0 ? filter.suspects(ledger) : List.of();
    if (retracted != null && !remaining.isEmpty()) {
      // Rows reach the side table before they leave this one, so it is read second, and afresh.
      retracted.log().reload();
      Optional<TableState> side = retracted.log().state();
      if (side.isPresent()) {
        filter.search(remaining, side.get().files().values(), retracted.files());
      }
    }
  }

  private List<NewFile> writeFiles(TableDefinition definition, long createdMillis)
      throws IOException {
    Map<String, List<Block>> byPartition = new TreeMap<>();
    Partitioning partitioning = definition.partitioning();
    int offset = 0;
    for (Block block : blocks) {
      Block placed = fit.place(definition, block);
      partitioning
          .split(block, filter.fresh(offset, block.rows()))
          .forEach(
              (value, rows) ->
                  byPartition
                      .computeIfAbsent(value, key -> new ArrayList<>())
                      .add(placed.select(rows)));
      offset += block.rows();
    }
    List<NewFile> files = new ArrayList<>();
    for (Map.Entry<String, List<Block>> partition : byPartition.entrySet()) {
      String value = partition.getKey().isEmpty() ? null : partition.getKey();
      try (DataFiles.Writer writer = table.files().create(definition, value, createdMillis)) {
        for (Block block : partition.getValue()) {
          writer.write(block);
        }
        files.add(writer.finish());
      }
    }
    return files;
  }

  /** One for each batch, in order. */
  List<Receipt> receipts(long version) {
    List<Receipt> receipts = new ArrayList<>();
    int offset = 0;
    for (Batch batch : batches) {
      int rows = Math.toIntExact(batch.rows());
      int stored = filter.fresh(offset, rows).cardinality();
      receipts.add(new Receipt(version, stored, rows - stored));
      offset += rows;
    }
    return receipts;
  }
}
