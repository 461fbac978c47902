package io.voltlake.sink.mirror;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Schema;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a mirror asks of VoltDB. None of it changes a row. */
public interface Database {
  /** How far the table's export had got a moment ago. It costs the database next to nothing. */
  Position glance(String table) throws IOException;

  /** A position that includes every transaction committed before the call. */
  Position barrier(String table) throws IOException;

  /**
   * The next rows in the order of a key. There are fewer than asked for only at the end of the
   * table.
   *
   * @param after one row with the key's columns, or null to start at the beginning
   */
  Block page(String table, Schema columns, List<String> key, @Nullable Block after, int rows)
      throws IOException;
}
