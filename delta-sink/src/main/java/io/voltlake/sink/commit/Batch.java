package io.voltlake.sink.commit;

import io.voltlake.connector.row.Block;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Rows of one stream that are committed together or not at all.
 *
 * @param blocks rows that start with VoltDB's six columns. A row whose sequence number, partition
 *     or export timestamp is null has no identity, and is stored as often as it comes
 * @param progress the source's own positions, such as Kafka offsets. A name stays in the table for
 *     ever, so names must come from a small set
 * @param completeUpTo the export time, in microseconds, up to which the source has nothing more to
 *     deliver. Holes in the sequence before it are gaps
 * @param direct whether VoltDB itself waits for the answer
 */
public record Batch(
    String stream,
    List<Block> blocks,
    Map<String, Long> progress,
    long completeUpTo,
    boolean direct) {
  /** The source is still catching up, so holes prove nothing yet. */
  public static final long INCOMPLETE = Long.MIN_VALUE;

  /** The source has nothing older than the rows that the table then holds. */
  public static final long CAUGHT_UP = Long.MAX_VALUE;

  public Batch {
    stream = stream.toLowerCase(Locale.ROOT);
    blocks = List.copyOf(blocks);
    progress = Map.copyOf(progress);
    if (!blocks.stream().allMatch(block -> block.schema().startsWithMetadata())) {
      throw new IllegalArgumentException("rows of " + stream + " lack VoltDB's six columns");
    }
  }

  /** Rows from Kafka or files, which come in no order. */
  public Batch(String stream, List<Block> blocks, Map<String, Long> progress, long completeUpTo) {
    this(stream, blocks, progress, completeUpTo, false);
  }

  /** A block from VoltDB itself, which delivers each partition in order. */
  public static Batch inOrder(String stream, Block block) {
    return new Batch(stream, List.of(block), Map.of(), CAUGHT_UP, true);
  }

  public long rows() {
    return blocks.stream().mapToLong(Block::rows).sum();
  }

  public long sizeInBytes() {
    return blocks.stream().mapToLong(Block::sizeInBytes).sum();
  }
}
