package io.voltlake.sink.commit;

import io.voltlake.connector.row.Block;
import java.io.IOException;
import java.time.InstantSource;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * Writes batches to data files ahead of their commit, on any number of threads. It guesses that no
 * row is a repeat, and that the table stays as it was last read. The commit checks both guesses, so
 * a wrong one costs an unused file and nothing else.
 */
public final class Stager {
  private final WrittenRows.Shape shape;
  private final long vacuumHorizon;
  private final SchemaFit fit;
  private final DataFiles files;
  private final InstantSource clock;

  Stager(TableState state, SchemaFit fit, DataFiles files, InstantSource clock) {
    this.shape = WrittenRows.Shape.of(state, state.definition());
    this.vacuumHorizon = state.vacuumHorizon();
    this.fit = fit;
    this.files = files;
    this.clock = clock;
  }

  /** Leaves the batches to their commit if they need a new column. */
  public Staged stage(List<Batch> batches) throws IOException {
    List<Block> blocks = batches.stream().flatMap(batch -> batch.blocks().stream()).toList();
    if (!fit.extend(shape.definition(), blocks).equals(shape.definition())) {
      return Staged.withoutFiles(batches);
    }
    BitSet all = new BitSet();
    all.set(0, blocks.stream().mapToInt(Block::rows).sum());
    long createdMillis = Math.max(clock.millis(), vacuumHorizon);
    return new Staged(
        batches,
        Optional.of(WrittenRows.write(fit.mask(blocks), all, shape, fit, files, createdMillis)));
  }
}
