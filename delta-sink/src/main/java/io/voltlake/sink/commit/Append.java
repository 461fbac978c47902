package io.voltlake.sink.commit;

import io.voltlake.connector.row.Block;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Batches on their way into one commit. It is planned again each time the table has moved on. */
final class Append {
  private final List<Staged> parts;
  private final List<Batch> batches;
  private final List<Block> arriving;
  private final List<Block> blocks;
  private final SchemaFit fit;
  private final Table table;
  private final @Nullable Table retracted;
  private RepeatFilter filter;
  private Optional<String> foreignChange = Optional.empty();
  private @Nullable WrittenRows rest;

  Append(List<Staged> parts, SchemaFit fit, Table table, @Nullable Table retracted) {
    this.parts = parts;
    this.batches = parts.stream().flatMap(part -> part.batches().stream()).toList();
    this.arriving = batches.stream().flatMap(batch -> batch.blocks().stream()).toList();
    this.blocks = fit.mask(arriving);
    this.filter = new RepeatFilter(blocks);
    this.fit = fit;
    this.table = table;
    this.retracted = retracted;
  }

  Change plan(TableState state, long createdMillis) throws IOException {
    Ledger ledger = table.ledger(state);
    TableDefinition definition = fit.extend(fit.beginMasking(state.definition(), ledger), arriving);
    if (state.foreignChange().isPresent() && !state.foreignChange().equals(foreignChange)) {
      // A row that an earlier plan dropped as a repeat may have been deleted since.
      foreignChange = state.foreignChange();
      filter = new RepeatFilter(blocks);
    }

    dropRepeats(state, ledger);
    List<NewFile> files = filesFor(state, WrittenRows.Shape.of(state, definition), createdMillis);
    Invariants.require(
        files.stream().mapToLong(NewFile::rows).sum() == filter.freshCount(),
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
    return new Change(Change.Purpose.APPEND, definition, files, List.of(), slots);
  }

  private void dropRepeats(TableState state, Ledger ledger) throws IOException {
    filter.dropExpired(table.expired(state));
    filter.search(filter.suspects(ledger), state.files().values(), table.files());
    List<IdentityRange> remaining = state.retractedRows() > 0 ? filter.suspects(ledger) : List.of();
    if (retracted != null && !remaining.isEmpty()) {
      // Rows reach the side table before they leave this one, so it is read second, and afresh.
      filter.search(remaining, retracted.currentFiles(), retracted.files());
    }
    if (state.slots().containsKey(Slots.ERASED_LIST) && !filter.suspects(ledger).isEmpty()) {
      // Last, since a retracted row can be erased in its turn.
      ErasedRows erased = table.erased(state);
      filter.search(filter.suspects(ledger), erased.files(), erased.reader());
    }
  }

  /** Refuses the rows if they would spread over too many partitions. */
  void checkPartitions(Partitioning partitioning) throws Refusal {
    WrittenRows.partition(blocks, freshRows(), partitioning, fit.location());
  }

  /**
   * Files that hold exactly the fresh rows. Those that were staged, or written for an earlier plan,
   * are used if they still serve, and all other rows are written now.
   */
  private List<NewFile> filesFor(TableState state, WrittenRows.Shape shape, long createdMillis)
      throws IOException {
    List<NewFile> files = new ArrayList<>();
    BitSet unwritten = freshRows();
    int offset = 0;
    for (Staged part : parts) {
      WrittenRows staged = part.written().orElse(null);
      if (staged != null && staged.canServe(filter.fresh(offset, part.rows()), shape, state)) {
        files.addAll(staged.files());
        unwritten.clear(offset, offset + part.rows());
      }
      offset += part.rows();
    }
    if (rest == null || !rest.canServe(unwritten, shape, state)) {
      rest = WrittenRows.write(blocks, unwritten, shape, fit, table.files(), createdMillis);
    }
    files.addAll(rest.files());
    return files;
  }

  private BitSet freshRows() {
    return filter.fresh(0, blocks.stream().mapToInt(Block::rows).sum());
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
