package io.voltlake.sink.maintenance;

import io.voltlake.sink.commit.Committer;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.delta.DeltaTableLog;
import io.voltlake.sink.table.TableHandle;
import java.io.IOException;
import java.util.Optional;

/**
 * A table together with its Delta log, which only checkpoints and vacuum need to see. All other
 * work takes a {@link TableHandle}.
 */
public interface OpenTable extends TableHandle {
  /** Like {@link TableHandle.Work}, with the log. */
  interface Turn<T> {
    T take(Committer committer, DeltaTableLog log) throws IOException;
  }

  /** Waits for a turn between two commits, and takes it. */
  <T> T inTurn(Turn<T> turn) throws IOException;

  /** Another of the stream's tables, read afresh; empty if it does not exist. */
  default Optional<TableState> beside(TableId.Kind kind) throws IOException {
    return Optional.empty();
  }

  @Override
  default <T> T withCommitter(Work<T> work) throws IOException {
    return inTurn((committer, log) -> work.run(committer));
  }
}
