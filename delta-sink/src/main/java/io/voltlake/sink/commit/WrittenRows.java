package io.voltlake.sink.commit;

import io.voltlake.connector.row.Block;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * Data files that wait for a commit.
 *
 * @param rows those that the files hold, numbered across the blocks that they came from
 */
record WrittenRows(BitSet rows, Shape shape, long createdMillis, List<NewFile> files) {
  /** The table that the files were written for. */
  record Shape(String tableId, TableDefinition definition, Constraints constraints) {
    static Shape of(TableState state, TableDefinition definition) {
      return new Shape(state.id(), definition, state.constraints());
    }
  }

  /** Writes the chosen rows, in one file for each table partition. */
  static WrittenRows write(
      List<Block> blocks,
      BitSet chosen,
      Shape shape,
      SchemaFit fit,
      DataFiles target,
      long createdMillis)
      throws IOException {
    TableDefinition definition = shape.definition();
    PartitionedRows rows = partition(blocks, chosen, definition.partitioning(), fit.location());
    List<Block> placed = new ArrayList<>();
    for (Block block : blocks) {
      placed.add(fit.place(definition, block));
    }
    if (!shape.constraints().equals(Constraints.NONE)) {
      // Before any file is written, or every retry of a refused batch would leave orphans.
      for (String value : rows.values()) {
        rows.select(value, placed, block -> check(block, shape, value, fit.location()));
      }
    }
    List<NewFile> files = new ArrayList<>();
    for (String value : rows.values()) {
      try (DataFiles.Writer writer =
          target.create(definition, value.isEmpty() ? null : value, createdMillis)) {
        rows.select(value, placed, writer::write);
        files.add(writer.finish());
      }
    }
    return new WrittenRows(chosen, shape, createdMillis, files);
  }

  /** Groups the chosen rows by partition, which refuses them if there are too many partitions. */
  static PartitionedRows partition(
      List<Block> blocks, BitSet chosen, Partitioning partitioning, String location)
      throws Refusal {
    PartitionedRows rows = new PartitionedRows(partitioning, location);
    int offset = 0;
    for (Block block : blocks) {
      rows.add(block, chosen.get(offset, offset + block.rows()));
      offset += block.rows();
    }
    return rows;
  }

  private static void check(Block rows, Shape shape, String partition, String location)
      throws Refusal {
    Optional<String> reason =
        shape
            .constraints()
            .whyRefused(rows, shape.definition().partitionColumns(), partition.isEmpty());
    if (reason.isPresent()) {
      throw Refusal.incompatible(location + ": " + reason.get());
    }
  }

  /**
   * Whether a commit on {@code state} may add these files: they hold just the wanted rows, they
   * suit the table, and vacuum cannot have deleted them.
   */
  boolean canServe(BitSet wanted, Shape needed, TableState state) {
    return rows.equals(wanted) && shape.equals(needed) && createdMillis >= state.vacuumHorizon();
  }
}
