package io.voltlake.sink.privacy;

import io.voltlake.connector.row.Block;
import io.voltlake.sink.commit.Committer;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.Slots;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.table.Revision;
import io.voltlake.sink.table.TableHandle;
import java.io.IOException;
import java.util.BitSet;
import java.util.Map;

/** Takes the rows that are found out of a table, and counts them in its slot. */
class Removal implements Revision.Editor {
  private final TableHandle table;
  private final RowFinder finder;

  Removal(TableHandle table, RowFinder finder) {
    this.table = table;
    this.finder = finder;
  }

  @Override
  public boolean touches(DataFile file, TableDefinition definition) throws IOException {
    return finder.count(table.files(), file, definition) > 0;
  }

  @Override
  public Block edit(Block rows) throws IOException {
    BitSet chosen = finder.rowsIn(rows);
    leaving(rows.select(chosen));
    chosen.flip(0, rows.rows());
    return rows.select(chosen);
  }

  /** Sees the rows before they go. */
  void leaving(Block rows) throws IOException {}

  @Override
  public Map<String, Long> slots(Committer committer, Revision.Swap swap) throws IOException {
    return Map.of(Slots.ERASED, committer.state().erasedRows() + swap.rowsRemoved());
  }
}
