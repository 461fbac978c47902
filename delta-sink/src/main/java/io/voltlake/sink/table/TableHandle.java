package io.voltlake.sink.table;

import io.voltlake.sink.commit.Committer;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.Rewrite;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** One table, for work that shares it with ingest. Safe for many threads. */
public interface TableHandle {
  /**
   * Work with the committer. Ingest waits meanwhile, so it must be brief. The committer's state
   * changes with the next commit, so the work may keep only a copy of it.
   */
  interface Work<T> {
    T run(Committer committer) throws IOException;
  }

  /** The settings as this table's stream sees them. */
  Settings settings();

  ObjectStore store();

  DataFiles files();

  InstantSource clock();

  /** Waits for a turn between two commits, and does the work in it. */
  <T> T withCommitter(Work<T> work) throws IOException;

  /** The table as last read, provided that we may commit to it. */
  default TableState snapshot() throws IOException {
    return withCommitter(committer -> committer.writableState().copy());
  }

  /** The table as it is now, provided that we may commit to it. */
  default TableState refresh() throws IOException {
    return withCommitter(
        committer -> {
          committer.table().log().catchUp();
          return committer.writableState().copy();
        });
  }

  /** Starts a file that {@link #rewrite} can add. */
  default DataFiles.Writer createFile(TableDefinition definition, @Nullable String partitionValue)
      throws IOException {
    return files().create(definition, partitionValue, withCommitter(Committer::creationTime));
  }

  /** See {@link Committer#rewrite}. */
  default boolean rewrite(Rewrite rewrite) throws IOException {
    return withCommitter(committer -> committer.rewrite(rewrite));
  }

  /** See {@link Committer#raiseFormat}. */
  default void raiseFormat() throws IOException {
    withCommitter(Committer::raiseFormat);
  }
}
