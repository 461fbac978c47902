package io.voltlake.sink.privacy;

import io.voltlake.connector.row.Block;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.table.Revision;
import io.voltlake.sink.table.TableHandle;
import java.io.IOException;

/** Takes the message out of the dead letters that are found. */
record Emptying(TableHandle table, RowFinder finder) implements Revision.Editor {
  @Override
  public boolean touches(DataFile file, TableDefinition definition) throws IOException {
    return finder.count(table.files(), file, definition) > 0;
  }

  @Override
  public Block edit(Block rows) {
    return DeadLetterFinder.emptied(rows, finder.rowsIn(rows));
  }
}
