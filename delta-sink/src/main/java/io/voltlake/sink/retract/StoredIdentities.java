package io.voltlake.sink.retract;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.IdentityRange;
import java.io.IOException;
import java.util.Collection;
import java.util.function.Predicate;

/** The identities in some data files. Rows that have none are left out. */
record StoredIdentities(DataFiles reader, Collection<DataFile> files) implements Identities {
  @Override
  public void scan(Visitor visitor) throws IOException {
    scan(bounds -> true, visitor);
  }

  @Override
  public void scan(long partition, long from, long to, Visitor visitor) throws IOException {
    scan(
        new IdentityRange(partition, partition, from, to, Long.MIN_VALUE, Long.MAX_VALUE)::overlaps,
        visitor);
  }

  void scan(Predicate<IdentityRange> wanted, Visitor visitor) throws IOException {
    for (DataFile file : files) {
      if (wanted.test(file.identities())) {
        reader.read(file, IdentityRange.COLUMNS, wanted, block -> visit(block, visitor));
      }
    }
  }

  private static void visit(Block block, Visitor visitor) {
    ColumnVector partitions = block.column(0);
    ColumnVector sequences = block.column(1);
    ColumnVector times = block.column(2);
    for (int row = 0; row < block.rows(); row++) {
      if (!partitions.isNull(row) && !sequences.isNull(row) && !times.isNull(row)) {
        visitor.visit(partitions.getLong(row), sequences.getLong(row), times.getLong(row));
      }
    }
  }
}
