package io.voltlake.sink.privacy;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.TableDefinition;
import java.io.IOException;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicLong;

/** Picks out some rows of a table. */
interface RowFinder {
  /** The columns that it must see. */
  Schema columnsOf(TableDefinition table);

  /** The rows found in a block that has at least those columns. */
  BitSet rowsIn(Block block);

  /** Counts them in one file, behind a deletion vector too. */
  default long count(DataFiles reader, DataFile file, TableDefinition table) throws IOException {
    AtomicLong rows = new AtomicLong();
    Schema columns = columnsOf(table);
    if (columns.size() > 0) {
      reader.read(
          file, columns, range -> true, block -> rows.addAndGet(rowsIn(block).cardinality()));
    }
    return rows.get();
  }
}
