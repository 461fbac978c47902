package io.voltlake.sink.maintenance;

import io.voltlake.sink.commit.Committer;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.Rewrite;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.delta.DeltaTableLog;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** A table that other work shares with ingest. Safe for many threads. */
public interface OpenTable {
  /** Brief work with the committer. It must not keep the state that it sees, only a copy. */
  interface Turn<T> {
    T take(Committer committer, DeltaTableLog log) throws IOException;
  }

  /** The settings as this table's stream sees them. */
  Settings settings();

  ObjectStore store();

  DataFiles files();

  InstantSource clock();

  /** Waits for a turn between two commits, and takes it. */
  <T> T inTurn(Turn<T> turn) throws IOException;

  /** The table as last read, provided that we may commit to it. */
  default TableState snapshot() throws IOException {
    return inTurn((committer, log) -> committer.writableState().copy());
  }

  /** The table as it is now, provided that we may commit to it. */
  default TableState refresh() throws IOException {
    return inTurn(
        (committer, log) -> {
          log.catchUp();
          return committer.writableState().copy();
        });
  }

  /** Starts a file that {@link #rewrite} can add. */
  default DataFiles.Writer createFile(TableDefinition definition, @Nullable String partitionValue)
      throws IOException {
    return files()
        .create(definition, partitionValue, inTurn((committer, log) -> committer.creationTime()));
  }

  /** See {@link Committer#rewrite}. */
  default boolean rewrite(Rewrite rewrite) throws IOException {
    return inTurn((committer, log) -> committer.rewrite(rewrite));
  }
}
