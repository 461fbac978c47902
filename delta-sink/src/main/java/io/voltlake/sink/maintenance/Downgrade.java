package io.voltlake.sink.maintenance;

import io.voltlake.sink.commit.Protocol;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.delta.LogSegment;
import java.io.IOException;
import java.time.Instant;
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
  private record Done(
      Optional<String> report,
      String warning,
      boolean needsCheckpoint,
      LogSegment segment,
      TableDefinition definition) {}

  private Downgrade() {}

  /** Says what it did. A run that was cut off after its commit is finished by the next. */
  public static String run(OpenTable table) throws IOException {
    Done done =
        table.inTurn(
            (committer, log) -> {
              Optional<TableState> upgraded = committer.downgrade();
              TableState now = committer.state();
              return new Done(
                  upgraded.map(before -> describe(before, now)),
                  warnOfChangedRows(now),
                  log.isDowngradedSinceCheckpoint(),
                  log.segment(),
                  now.definition());
            });
    if (done.needsCheckpoint()) {
      Checkpointing.write(table, done.segment(), done.definition());
    }
    return done.report().isEmpty() && !done.needsCheckpoint()
        ? "nothing to do"
        : done.report().orElse("finished an earlier downgrade") + done.warning();
  }

  private static String describe(TableState before, TableState now) {
    List<String> unset =
        before.definition().properties().keySet().stream()
            .filter(key -> !now.definition().properties().containsKey(key))
            .toList();
    return "went from %s to (%d, %d) in version %d%s"
        .formatted(
            Protocol.excess(before).orElseThrow(),
            now.readerVersion(),
            now.writerVersion(),
            now.version(),
            unset.isEmpty() ? "" : ", and unset " + String.join(", ", unset));
  }

  /** The audit is right to fail after another engine's DELETE, and that should be no surprise. */
  private static String warnOfChangedRows(TableState now) {
    Instant nextSecond = Instant.ofEpochSecond(now.committedMillis() / 1000 + 1);
    return now.foreignChange()
        .map(
            who ->
                ". Before that, %s changed the table's data. This is not undone. Run voltlake-check audit. If it finds only that change, and you meant it, audit from then on with --accept-before %s"
                    .formatted(who, nextSecond))
        .orElse("");
  }
}
