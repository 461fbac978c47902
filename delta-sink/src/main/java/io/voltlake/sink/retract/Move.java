package io.voltlake.sink.retract;

import static java.util.Objects.requireNonNull;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Rewrite;
import io.voltlake.sink.commit.Sink;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.maintenance.OpenTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Copies a plan's rows to the side table, which drops those that it already has, and then takes
 * them all out of the table in one commit. It must be one: with half of them gone, the rest would
 * no longer show that they were rolled back.
 */
final class Move {
  private static final int MAX_ATTEMPTS = 50;
  private static final long BATCH_BYTES = 8 << 20;

  private final OpenTable table;
  private final Sink sink;
  private final String sideTable;
  private final Plan plan;

  // By file key, and kept across attempts: a race with compaction costs only the files it merged.
  private final Set<String> examined = new HashSet<>();
  private final Map<String, Optional<NewFile>> remainders = new HashMap<>();

  private final Map<Long, Long> retractedUpTo = new HashMap<>();
  private final List<Block> unsent = new ArrayList<>();
  private long unsentBytes;

  Move(OpenTable table, Sink sink, String sideTable, Plan plan) {
    this.table = table;
    this.sink = sink;
    this.sideTable = sideTable;
    this.plan = plan;
  }

  void run() throws IOException {
    TableState state = table.refresh();
    TableDefinition basis = state.definition();
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      List<DataFile> removed = splitAll(state);
      if (removed.isEmpty()) {
        return;
      }
      send();
      List<NewFile> added =
          removed.stream()
              .flatMap(file -> requireNonNull(remainders.get(file.key())).stream())
              .toList();
      if (table.rewrite(Rewrite.retraction(basis.schema(), removed, added, retractedUpTo))) {
        return;
      }
      state = table.refresh();
      Map<String, DataFile> live = state.files();
      if (removed.stream().allMatch(file -> live.containsKey(file.key()))
          || !state.definition().schema().equals(basis.schema())) {
        // Compaction does not explain this, so a migration or vacuum has invalidated our new files.
        examined.clear();
        remainders.clear();
        basis = state.definition();
      }
    }
    throw new IOException(
        table.store().uri("")
            + ": its files keep being rewritten, and no row has left it. Stop whatever compacts it, then retract again.");
  }

  /** Splits every live file that holds rows of the plan, and returns those files. */
  private List<DataFile> splitAll(TableState state) throws IOException {
    for (DataFile file : state.files().values()) {
      if (examined.add(file.key()) && holdsPlannedRows(file)) {
        remainders.put(file.key(), split(file, state.definition()));
      }
    }
    return state.files().values().stream()
        .filter(file -> remainders.containsKey(file.key()))
        .toList();
  }

  private boolean holdsPlannedRows(DataFile file) throws IOException {
    AtomicBoolean found = new AtomicBoolean();
    new StoredIdentities(table.files(), List.of(file))
        .scan(
            plan::mayCover,
            (partition, sequence, micros) -> {
              if (plan.covers(partition, sequence, micros)) {
                found.set(true);
                long settled = Math.max(micros, plan.lastOldRows().getOrDefault(partition, micros));
                retractedUpTo.merge(partition, settled, Math::max);
              }
            });
    return found.get();
  }

  /**
   * Sends a file's planned rows to the side table, and writes the others, if any, to a new file.
   */
  private Optional<NewFile> split(DataFile file, TableDefinition definition) throws IOException {
    if (!definition.foreignColumns().isEmpty()) {
      throw Refusal.incompatible(
          "%s: another engine added the columns %s, whose values a retraction would lose."
              .formatted(table.store().uri(""), definition.foreignColumns()));
    }
    AtomicLong read = new AtomicLong();
    AtomicLong kept = new AtomicLong();
    try (DataFiles.Writer writer = table.createFile(definition, file.partitionValue())) {
      table
          .files()
          .read(
              file,
              definition.schema(),
              bounds -> true,
              block -> {
                read.addAndGet(block.rows());
                kept.addAndGet(split(block, writer));
              });
      if (file.rows() > 0 && file.rows() != read.get()) {
        throw new IOException(
            "%s: read %s rows where the log counts %d. Restore the file, then retract again."
                .formatted(table.store().uri(file.key()), read, file.rows()));
      }
      return kept.get() == 0 ? Optional.empty() : Optional.of(writer.finish());
    }
  }

  private int split(Block block, DataFiles.Writer remainder) throws IOException {
    BitSet rows = planned(block);
    if (!rows.isEmpty()) {
      Block leaving = block.select(rows);
      unsent.add(leaving);
      unsentBytes += leaving.sizeInBytes();
      if (unsentBytes >= BATCH_BYTES) {
        send();
      }
    }
    rows.flip(0, block.rows());
    if (!rows.isEmpty()) {
      remainder.write(block.select(rows));
    }
    return rows.cardinality();
  }

  private BitSet planned(Block block) {
    ColumnVector partitions = block.column(Schema.PARTITION_ID);
    ColumnVector sequences = block.column(Schema.SEQUENCE_NUMBER);
    ColumnVector times = block.column(Schema.EXPORT_TIMESTAMP);
    BitSet rows = new BitSet(block.rows());
    for (int row = 0; row < block.rows(); row++) {
      boolean identified = !partitions.isNull(row) && !sequences.isNull(row) && !times.isNull(row);
      rows.set(
          row,
          identified
              && plan.covers(partitions.getLong(row), sequences.getLong(row), times.getLong(row)));
    }
    return rows;
  }

  private void send() throws IOException {
    if (!unsent.isEmpty()) {
      Lake.await(sink.submit(new Batch(sideTable, unsent, Map.of(), Batch.INCOMPLETE)));
      unsent.clear();
      unsentBytes = 0;
    }
  }
}
