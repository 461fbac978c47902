package io.voltlake.sink.commit;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Batches on their way into one commit. It is planned again each time the table has moved on. */
final class Append {
  private record Written(
      TableDefinition definition,
      Constraints constraints,
      int rows,
      long createdMillis,
      List<NewFile> files) {}

  private final List<Batch> batches;
  private final List<Block> blocks;
  private final SchemaFit fit;
  private final Table table;
  private final @Nullable Table retracted;
  private RepeatFilter filter;
  private Optional<String> foreignChange = Optional.empty();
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
    if (state.foreignChange().isPresent() && !state.foreignChange().equals(foreignChange)) {
      // A row that an earlier plan dropped as a repeat may have been deleted since.
      foreignChange = state.foreignChange();
      filter = new RepeatFilter(blocks);
      written = null;
    }
    Ledger ledger = table.ledger(state);
    dropRepeats(state, ledger);
    if (written == null
        || written.rows() != filter.freshCount()
        || !written.definition().equals(definition)
        || !written.constraints().equals(state.constraints())
        || written.createdMillis() < state.vacuumHorizon()) {
      written =
          new Written(
              definition,
              state.constraints(),
              filter.freshCount(),
              createdMillis,
              writeFiles(definition, state.constraints(), createdMillis));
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
    Map<String, Long> slots = table.slotsFor(state, next, createdMillis);
    batches.forEach(
        batch ->
            batch.progress().forEach((name, value) -> slots.put(Slots.PROGRESS + name, value)));
    Checksum sum = new Checksum(state.slots(), ledger);
    int offset = 0;
    for (Block block : blocks) {
      sum.add(fit.place(definition, block), filter.fresh(offset, block.rows()));
      offset += block.rows();
    }
    slots.putAll(sum.slots());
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
      filter.search(remaining, retracted.currentFiles(), retracted.files());
    }
  }

  /** Groups the fresh rows by partition, which refuses them if there are too many partitions. */
  PartitionedRows partition(Partitioning partitioning) throws Refusal {
    PartitionedRows rows = new PartitionedRows(partitioning, table.log().location());
    int offset = 0;
    for (Block block : blocks) {
      rows.add(block, filter.fresh(offset, block.rows()));
      offset += block.rows();
    }
    return rows;
  }

  private List<NewFile> writeFiles(
      TableDefinition definition, Constraints constraints, long createdMillis) throws IOException {
    PartitionedRows rows = partition(definition.partitioning());
    List<Block> placed = new ArrayList<>();
    for (Block block : blocks) {
      placed.add(fit.place(definition, block));
    }
    if (!constraints.equals(Constraints.NONE)) {
      // Before any file is written, or every retry of a refused batch would leave orphans.
      for (String value : rows.values()) {
        rows.select(value, placed, block -> check(constraints, block, definition, value));
      }
    }
    List<NewFile> files = new ArrayList<>();
    for (String value : rows.values()) {
      try (DataFiles.Writer writer =
          table.files().create(definition, value.isEmpty() ? null : value, createdMillis)) {
        rows.select(value, placed, writer::write);
        files.add(writer.finish());
      }
    }
    return files;
  }

  private void check(
      Constraints constraints, Block rows, TableDefinition definition, String partition)
      throws Refusal {
    Optional<String> reason =
        constraints.whyRefused(rows, definition.partitionColumns(), partition.isEmpty());
    if (reason.isPresent()) {
      throw Refusal.incompatible(table.log().location() + ": " + reason.get());
    }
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
