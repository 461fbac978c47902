package io.voltlake.sink.commit;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.connector.row.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Tells a commit's fresh rows from its repeats. The ledger only says which rows may be repeats (the
 * suspects). A row is dropped only when the same identity has been read from a file. Rows are
 * numbered across all the blocks.
 */
final class RepeatFilter {
  /** VoltDB's highest partition id, which replicated tables use. */
  private static final long MAX_PARTITION = 16_383;

  private final Map<Long, Arrivals> partitions = new TreeMap<>();
  private final BitSet fresh = new BitSet();
  private final Set<String> searched = new HashSet<>();

  RepeatFilter(List<Block> blocks) {
    int offset = 0;
    for (Block block : blocks) {
      index(block, offset);
      offset += block.rows();
    }
    fresh.set(0, offset);
    partitions.values().forEach(arrivals -> arrivals.sortAndDropRepeats(fresh));
  }

  /** Whether each identity is one that VoltDB can give, which keeps the ledger bounded. */
  static boolean hasPlausibleIdentities(Block block) {
    for (int row = 0; row < block.rows(); row++) {
      long partition = block.column(Schema.PARTITION_ID).getLong(row);
      if ((partition < 0
              || partition > MAX_PARTITION
              || block.column(Schema.SEQUENCE_NUMBER).getLong(row) < 0)
          && isIdentified(block, row)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isIdentified(Block block, int row) {
    return !block.column(Schema.PARTITION_ID).isNull(row)
        && !block.column(Schema.SEQUENCE_NUMBER).isNull(row)
        && !block.column(Schema.EXPORT_TIMESTAMP).isNull(row);
  }

  private void index(Block block, int offset) {
    Arrivals arrivals = null;
    long current = 0;
    for (int row = 0; row < block.rows(); row++) {
      if (isIdentified(block, row)) {
        long partition = block.column(Schema.PARTITION_ID).getLong(row);
        if (arrivals == null || partition != current) {
          arrivals = partitions.computeIfAbsent(partition, Arrivals::new);
          current = partition;
        }
        arrivals.add(
            block.column(Schema.SEQUENCE_NUMBER).getLong(row),
            block.column(Schema.EXPORT_TIMESTAMP).getLong(row),
            offset + row);
      }
    }
  }

  /** Bounds on the fresh rows that the table may hold already. */
  List<IdentityRange> suspects(Ledger ledger) {
    List<IdentityRange> suspects = new ArrayList<>();
    partitions.forEach(
        (partition, arrivals) -> suspects.addAll(arrivals.suspects(ledger.runs(partition), fresh)));
    return suspects;
  }

  /** Drops the suspects that these files hold. After a lost race, only new files are read. */
  void search(List<IdentityRange> suspects, Collection<DataFile> files, DataFiles reader)
      throws IOException {
    if (suspects.isEmpty()) {
      return;
    }
    Predicate<IdentityRange> wanted = range -> suspects.stream().anyMatch(range::overlaps);
    for (DataFile file : files) {
      if (wanted.test(file.identities()) && !searched.contains(file.path())) {
        reader.read(file, IdentityRange.COLUMNS, wanted, this::dropAll);
        searched.add(file.path());
      }
    }
  }

  /** Drops the rows that have expired. Their record is exact, so no file need be read. */
  void dropExpired(Ledger expired) {
    partitions.forEach(
        (partition, arrivals) ->
            expired.runs(partition).forEach(run -> arrivals.dropWithin(run, fresh)));
  }

  private void dropAll(Block held) {
    ColumnVector partition = held.column(0);
    ColumnVector sequence = held.column(1);
    ColumnVector timestamp = held.column(2);
    for (int row = 0; row < held.rows(); row++) {
      Arrivals arrivals = partitions.get(partition.getLong(row));
      if (arrivals != null
          && !partition.isNull(row)
          && !sequence.isNull(row)
          && !timestamp.isNull(row)) {
        arrivals.drop(sequence.getLong(row), timestamp.getLong(row), fresh);
      }
    }
  }

  /** The fresh rows among {@code count} from {@code offset} on, numbered from 0. */
  BitSet fresh(int offset, int count) {
    return fresh.get(offset, offset + count);
  }

  /** Rows only ever stop being fresh, so two equal counts mean the same rows. */
  int freshCount() {
    return fresh.cardinality();
  }

  Map<Long, List<Run>> freshRuns() {
    Map<Long, List<Run>> runs = new TreeMap<>();
    partitions.forEach((partition, arrivals) -> runs.put(partition, arrivals.runs(fresh)));
    runs.values().removeIf(List::isEmpty);
    return runs;
  }
}
