package io.voltlake.sink.maintenance;

import io.voltlake.sink.commit.Change;
import io.voltlake.sink.commit.Committer;
import io.voltlake.sink.commit.Outcome;
import io.voltlake.sink.commit.Protocol;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableLog;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.delta.LogSegment;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Takes a table that another engine upgraded back to a protocol that we write.
 *
 * <p>Delta's own way first deletes the history, so that no reader has to replay entries with
 * features that it lacks. A checkpoint of the new version does the same for every reader of that
 * version or a later one, and the history stays.
 */
public final class Downgrade {
  private record Done(String report, LogSegment segment, TableDefinition definition) {}

  private Downgrade() {}

  /** Says in a line what it did. */
  public static String run(OpenTable table) throws IOException {
    Optional<Done> done =
        table.inTurn(
            (committer, log) -> {
              Optional<String> report = commit(committer);
              return report.isEmpty()
                  ? Optional.<Done>empty()
                  : Optional.of(
                      new Done(report.get(), log.segment(), committer.state().definition()));
            });
    if (done.isEmpty()) {
      return "nothing to do";
    }
    Checkpointing.write(table, done.get().segment(), done.get().definition());
    return done.get().report();
  }

  /**
   * Goes past the commit loop, which refuses such a table. That is safe because the entry changes
   * no row and no progress, and stands only on the version that it was planned on.
   */
  private static Optional<String> commit(Committer committer) throws IOException {
    TableLog log = committer.table().log();
    log.catchUp();
    TableState state = committer.state();
    if (!committer.isOurs(state)) {
      committer.writableState(); // Throws, with the reason.
    }
    Optional<String> excess = Protocol.excess(state);
    if (excess.isEmpty()) {
      return Optional.empty();
    }
    Change change = Protocol.downgrade(state, log.location());
    List<String> removed =
        state.definition().properties().keySet().stream()
            .filter(key -> !change.definition().properties().containsKey(key))
            .toList();
    Outcome outcome = log.commit(change);
    if (outcome instanceof Outcome.Unknown unknown) {
      throw unknown.cause();
    } else if (outcome instanceof Outcome.Stale) {
      throw Refusal.incompatible(
          log.location() + ": another engine is committing to the table. Stop it, and try again.");
    }
    TableState now = committer.state();
    return Optional.of(
        "went from %s to (%d, %d) in version %d%s"
            .formatted(
                excess.get(),
                now.readerVersion(),
                now.writerVersion(),
                now.version(),
                removed.isEmpty() ? "" : ", and unset " + String.join(", ", removed)));
  }
}
