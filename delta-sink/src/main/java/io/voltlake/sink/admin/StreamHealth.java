package io.voltlake.sink.admin;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.cut.Cut;
import io.voltlake.sink.lake.TableStatus;
import io.voltlake.sink.mirror.MirrorStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One stream's recent commits and errors, and the state that follows from them. */
final class StreamHealth {
  private static final Duration IDLE_AFTER = Duration.ofMinutes(1);
  private static final Duration STILL_CATCHING_UP = Duration.ofSeconds(5);

  /** The latest refusal. It is kept after the stream recovers. */
  record LastError(Instant at, Refusal.Reason reason, String message) {}

  private final InstantSource clock;
  private final Duration stuckAfter;
  private final Duration behindAfter;
  private final Supplier<Optional<Cut>> newestCut;
  private Optional<Backlog> backlog = Optional.empty();
  private @Nullable TableStatus table;
  private @Nullable LastError lastError;
  private @Nullable LastError sourceError;
  private @Nullable Instant lastAcknowledged;
  private @Nullable Instant waitingSince;
  private @Nullable Duration latency;
  private @Nullable Duration freshness;
  private boolean failing;
  private int batchesInFlight;
  private long stored;
  private long repeats;
  private long deadLetters;
  private Optional<MirrorStatus> mirror = Optional.empty();

  StreamHealth(InstantSource clock, Settings settings, Supplier<Optional<Cut>> newestCut) {
    this.clock = clock;
    this.stuckAfter = settings.get(AdminSettings.STUCK_AFTER);
    this.behindAfter = settings.get(AdminSettings.BEHIND_AFTER);
    this.newestCut = newestCut;
  }

  /** What waits inside VoltDB, or nothing while that is unknown. */
  synchronized void backlog(Optional<Backlog> now) {
    backlog = now;
  }

  synchronized Optional<Backlog> backlog() {
    return backlog;
  }

  synchronized void submitted() {
    batchesInFlight++;
    startWaiting();
  }

  synchronized void answered() {
    batchesInFlight--;
    if (batchesInFlight == 0 && !failing) {
      waitingSince = null;
    }
  }

  synchronized void committed(long rows, long dropped, Duration took, Optional<Duration> age) {
    stored += rows;
    repeats += dropped;
    latency = took;
    // VoltDB's clock may be ahead of ours.
    age.ifPresent(time -> freshness = time.isNegative() ? Duration.ZERO : time);
    acknowledged();
  }

  synchronized void acknowledged() {
    lastAcknowledged = clock.instant();
    recover();
  }

  synchronized void failed(Refusal refusal) {
    lastError =
        new LastError(clock.instant(), refusal.reason(), String.valueOf(refusal.getMessage()));
    failing = true;
    startWaiting();
  }

  /** The source cannot read the stream. Rows that it read earlier may still commit meanwhile. */
  synchronized void sourceFailed(Refusal refusal) {
    String message = String.valueOf(refusal.getMessage());
    lastError = new LastError(clock.instant(), refusal.reason(), message);
    sourceError =
        new LastError(
            sourceError == null ? clock.instant() : sourceError.at(), refusal.reason(), message);
  }

  synchronized void sourceRecovered() {
    sourceError = null;
  }

  synchronized void mirror(MirrorStatus status) {
    mirror = Optional.of(status);
  }

  synchronized Optional<MirrorStatus> mirror() {
    return mirror;
  }

  synchronized void changed(TableStatus status) {
    switch (status.kind()) {
      case DEAD_LETTERS -> deadLetters = status.rows();
      case RETRACTED, ERASED, MIRROR, CUTS -> {}
      case STREAM -> {
        // A new epoch means that we claimed the table, which clears an earlier failure to claim it.
        boolean claimed = table == null || table.epoch() != status.epoch();
        if (claimed && !needsOperator()) {
          recover();
        }
        table = status;
      }
    }
  }

  synchronized StreamState state() {
    if (needsOperator() || waiting().compareTo(stuckAfter) >= 0) {
      return StreamState.STUCK;
    }
    if (isFailing()) {
      return StreamState.RETRYING;
    }
    if (backlog.isPresent() && lag().compareTo(behindAfter) > 0) {
      return StreamState.BEHIND;
    }
    return committedWithin(IDLE_AFTER) ? StreamState.FLOWING : StreamState.IDLE;
  }

  /**
   * The freshness while commits keep coming. Once they stop, only waiting rows count, so that one
   * late commit does not leave an idle stream shown as behind.
   */
  private Duration lag() {
    return committedWithin(STILL_CATCHING_UP) ? freshness().orElse(Duration.ZERO) : oldestWaiting();
  }

  private boolean committedWithin(Duration time) {
    return lastAcknowledged != null && clock.instant().isBefore(lastAcknowledged.plus(time));
  }

  private Duration oldestWaiting() {
    return longer(waiting(), backlog.map(Backlog::age).orElse(Duration.ZERO));
  }

  private static Duration longer(Duration one, Duration other) {
    return one.compareTo(other) > 0 ? one : other;
  }

  /** For how long rows have been offered with no commit. */
  synchronized Duration waiting() {
    Instant since = sourceError == null ? waitingSince : sourceError.at();
    return since == null ? Duration.ZERO : Duration.between(since, clock.instant());
  }

  synchronized Optional<TableStatus> table() {
    return Optional.ofNullable(table)
        .map(own -> newestCut.get().map(cut -> CutFindings.addTo(own, cut)).orElse(own));
  }

  synchronized Optional<LastError> lastError() {
    return Optional.ofNullable(lastError);
  }

  synchronized Optional<Duration> latency() {
    return Optional.ofNullable(latency);
  }

  /**
   * How far the lake trails VoltDB, on every surface: the age of the last commit's oldest row when
   * it became visible, or that of the oldest row still waiting, whichever is more.
   */
  synchronized Optional<Duration> freshness() {
    Duration waiting = oldestWaiting();
    return freshness == null
        ? Optional.of(waiting).filter(age -> !age.isZero())
        : Optional.of(longer(freshness, waiting));
  }

  synchronized boolean isFailing() {
    return failing || sourceError != null;
  }

  synchronized long stored() {
    return stored;
  }

  synchronized long repeats() {
    return repeats;
  }

  synchronized long deadLetters() {
    return deadLetters;
  }

  private boolean needsOperator() {
    LastError current = sourceError == null && failing ? lastError : sourceError;
    return current != null && current.reason() == Refusal.Reason.INCOMPATIBLE;
  }

  private void startWaiting() {
    if (waitingSince == null) {
      waitingSince = clock.instant();
    }
  }

  private void recover() {
    failing = false;
    waitingSince = batchesInFlight > 0 ? clock.instant() : null;
  }
}
