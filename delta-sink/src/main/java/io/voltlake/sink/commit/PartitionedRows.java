package io.voltlake.sink.commit;

import io.voltlake.connector.row.Block;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A commit's rows, grouped by table partition. It holds only row numbers, so that rows are copied
 * for one partition at a time, however many partitions there are.
 */
final class PartitionedRows {
  /** Each partition costs a file, and all the files must fit into one log entry. */
  static final int MAX_PARTITIONS = 4000;

  /** Neighbouring rows of one block; {@code to} is exclusive. */
  private record Slice(int block, int from, int to) {}

  private final Partitioning partitioning;
  private final String location;
  private final Map<String, List<Slice>> slices = new TreeMap<>();
  private int blockCount;

  PartitionedRows(Partitioning partitioning, String location) {
    this.partitioning = partitioning;
    this.location = location;
  }

  /** Adds the chosen rows of the next block. */
  void add(Block block, BitSet chosen) throws Refusal {
    int number = blockCount++;
    for (int from = chosen.nextSetBit(0), end = 0; from >= 0; ) {
      end = from < end ? end : chosen.nextClearBit(from);
      int to = partitioning.endOfSameValue(block, from, end);
      slices
          .computeIfAbsent(partitioning.valueOf(block, from), value -> new ArrayList<>())
          .add(new Slice(number, from, to));
      if (slices.size() > MAX_PARTITIONS) {
        throw Refusal.incompatible(
            "%s: partition.by=%s spreads one batch over more than %d partitions, each of which needs a file. Set a coarser partition.by for this stream, such as date or none. A table keeps its layout, so if it exists already, also set another table.name."
                .formatted(location, partitioning.text(), MAX_PARTITIONS));
      }
      from = chosen.nextSetBit(to);
    }
  }

  /** The partition values, with "" for null. */
  Set<String> values() {
    return slices.keySet();
  }

  /** Gives out one partition's rows. {@code blocks} have the rows of those added, in that order. */
  void select(String value, List<Block> blocks, DataFiles.BlockConsumer consumer)
      throws IOException {
    List<Slice> wanted = slices.getOrDefault(value, List.of());
    BitSet rows = new BitSet();
    for (int i = 0; i < wanted.size(); i++) {
      Slice slice = wanted.get(i);
      rows.set(slice.from(), slice.to());
      if (i + 1 == wanted.size() || wanted.get(i + 1).block() != slice.block()) {
        consumer.accept(blocks.get(slice.block()).select(rows));
        rows.clear();
      }
    }
  }
}
