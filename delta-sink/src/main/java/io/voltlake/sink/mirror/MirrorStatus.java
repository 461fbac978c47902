package io.voltlake.sink.mirror;

import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.lake.TableStatus;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * How a mirror stands.
 *
 * @param cause why it is out of step; empty if it is in step
 * @param asOf if the newest version is a state that the database was in, the time of that cut
 * @param rowsRead how many rows the sync that is under way has read, where that is known
 */
public record MirrorStatus(
    String stream, Optional<String> cause, Optional<Instant> asOf, long rowsRead) {
  /** What a mirror's {@code txn} slots say. */
  public static MirrorStatus of(TableStatus mirror) {
    return of(TableId.of(mirror.stream()).stream(), mirror.slots());
  }

  static MirrorStatus of(String stream, Map<String, Long> slots) {
    Progress progress = Progress.of(slots);
    return new MirrorStatus(
        stream,
        Optional.of(progress.doubt().cause()).filter(cause -> !cause.isEmpty()),
        timeOf(progress.position()),
        0);
  }

  static Optional<Instant> timeOf(Position position) {
    return position.whole()
        ? Optional.of(Instant.EPOCH.plus(position.through(), ChronoUnit.MICROS))
        : Optional.empty();
  }

  public boolean inStep() {
    return cause.isEmpty();
  }

  /** A sentence for people. */
  public String describe() {
    if (cause.isPresent()) {
      return "out of step: "
          + cause.get()
          + (rowsRead > 0 ? String.format(Locale.ROOT, " (syncing, %,d rows read)", rowsRead) : "");
    }
    return asOf.map(time -> "in step, with whole transactions as of " + time)
        .orElse("in step, partition by partition: transactions may show in part");
  }
}
