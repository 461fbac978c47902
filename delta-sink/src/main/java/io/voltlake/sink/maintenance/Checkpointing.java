package io.voltlake.sink.maintenance;

import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.delta.Checkpoint;
import io.voltlake.sink.delta.LogSegment;
import java.io.IOException;

/** Writes a table's checkpoints. */
public final class Checkpointing {
  private Checkpointing() {}

  /** The daemon checkpoints only its own versions, so two processes seldom write the same file. */
  public static void write(OpenTable table, LogSegment segment, TableDefinition definition)
      throws IOException {
    long tombstonesSince = table.clock().millis() - Retention.of(definition).files().toMillis();
    Checkpoint checkpoint = segment.writeCheckpoint(table.store(), tombstonesSince);
    table.inTurn(
        (committer, log) -> {
          log.adopt(checkpoint);
          return checkpoint;
        });
  }
}
