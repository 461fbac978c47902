package io.voltlake.sink.kafka;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.kafka.Reading.Commit;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Carries one topic into its table: starts a {@link Reading} from the table's offsets, keeps one
 * batch in flight while the next fills, and starts again after a failure. It never blocks.
 */
final class Feed {
  private static final long FIRST_RETRY_MILLIS = 250;
  private static final long LAST_RETRY_MILLIS = 10_000;
  static final long STUCK_MILLIS = 30_000;

  private final String topic;
  private final String stream;
  private final FeedContext context;
  private final long surveyMillis;
  private @Nullable CompletableFuture<Start> start;
  private @Nullable Reading reading;
  private @Nullable CompletableFuture<TopicState> survey;
  private @Nullable Commit commit;
  private Map<TopicPartition, Long> committed = Map.of();
  private long surveyedAt;
  private long startAt = Long.MIN_VALUE;
  private long retryMillis = FIRST_RETRY_MILLIS;

  private record Start(Map<String, Long> progress, TopicState topic) {}

  Feed(String topic, String stream, FeedContext context) {
    this.topic = topic;
    this.stream = stream;
    this.context = context;
    this.surveyMillis = context.settings().get(KafkaSettings.DISCOVERY_INTERVAL).toMillis();
  }

  /** Does what is due. The open batch closes at {@code allowance} bytes, if not before. */
  void step(long allowance, long now) {
    try {
      if (commit != null) {
        settle(commit, now);
      }
      if (reading == null && commit == null && now >= startAt) {
        resume(now);
      }
      if (reading != null) {
        survey(reading, now);
        if (commit == null) {
          submit(reading, allowance, now);
        }
      }
    } catch (Refusal | RuntimeException | Error e) {
      abandon(
          e instanceof SettingsException
              ? Refusal.incompatible(String.valueOf(e.getMessage()))
              : Refusal.of(e),
          now);
    }
  }

  private void settle(Commit pending, long now) throws Refusal {
    if (pending.receipt().isDone()) {
      commit = null;
      pending.receipt().join();
      committed = pending.offsets();
      if (reading == null || reading.ending().isEmpty()) {
        reportHealthy();
      }
    } else if (reading != null && now - pending.startedAt() >= STUCK_MILLIS) {
      throw stuck("a commit");
    }
  }

  private void resume(long now) throws Refusal {
    if (start == null) {
      // Checked before the table is touched, so that the topic of an unknown stream claims no
      // table.
      context.decoders().check(stream);
      surveyedAt = now;
      start =
          context
              .sink()
              .progress(stream)
              .thenCompose(
                  progress ->
                      context
                          .describe()
                          .apply(topic)
                          .thenApply(state -> new Start(progress, state)));
      context.wakeWhenDone(start);
    }
    if (start.isDone()) {
      committed = Map.of(); // They may belong to an earlier topic of this name.
      Start found = start.join();
      start = null;
      Settings settings = context.settings().forStream(stream);
      Bookmark bookmark =
          Bookmark.resume(
              stream, found.progress(), found.topic(), settings.get(KafkaSettings.REREAD));
      reading =
          new Reading(
              stream, found.topic(), bookmark, context.decoders().open(stream), settings, now);
      committed = reading.offsets();
    } else if (now - surveyedAt >= STUCK_MILLIS) {
      context.health().report(stream, stuck("a request for the table's offsets"));
    }
  }

  private void survey(Reading current, long now) {
    if (survey == null && now - surveyedAt >= surveyMillis) {
      surveyedAt = now;
      survey = context.describe().apply(topic);
    }
    if (survey != null && survey.isDone()) {
      try {
        current.surveyed(survey.join(), surveyedAt);
        if (commit == null && current.ending().isEmpty() && current.isCaughtUp()) {
          reportHealthy();
        }
      } catch (Refusal | CompletionException e) {
        current.end(Refusal.of(e));
      }
      survey = null;
    }
  }

  private void submit(Reading current, long allowance, long now) {
    Optional<Refusal> ending = current.ending();
    if (ending.isPresent() && current.isEmpty()) {
      abandon(ending.get(), now);
      if (current.isHalted()) {
        startAt = Long.MAX_VALUE;
      }
    } else if (current.isDue(allowance, now)) {
      send(current, now);
    }
  }

  private void send(Reading current, long now) {
    commit = current.commit(context.sink(), now);
    context.wakeWhenDone(commit.receipt());
  }

  /** Commits what has been read, without waiting for more. Returns whether none is left. */
  boolean flush(long now) {
    try {
      if (commit != null) {
        settle(commit, now);
      }
      if (commit == null && reading != null && !reading.isEmpty()) {
        send(reading, now);
      }
    } catch (Refusal | RuntimeException | Error e) {
      abandon(Refusal.of(e), now);
    }
    return commit == null;
  }

  /** Lets go of the rows read, and starts again from the table's offsets after a while. */
  private void abandon(Refusal why, long now) {
    start = null;
    reading = null;
    survey = null;
    startAt = now + retryMillis;
    retryMillis = Math.min(2 * retryMillis, LAST_RETRY_MILLIS);
    context.health().report(stream, why);
  }

  private void reportHealthy() {
    retryMillis = FIRST_RETRY_MILLIS;
    context.health().clear(stream);
  }

  private Refusal stuck(String what) {
    return new Refusal(
        Refusal.Reason.UNAVAILABLE,
        "%s has had no answer for %d s. Check the lake's storage; topic %s keeps the rows meanwhile."
            .formatted(what, STUCK_MILLIS / 1000, topic));
  }

  Optional<Reading> reading() {
    return Optional.ofNullable(reading);
  }

  /** The offsets that the table is known to have. */
  Map<TopicPartition, Long> committed() {
    return committed;
  }

  long heldBytes() {
    return (reading == null ? 0 : reading.sizeInBytes())
        + (commit == null ? 0 : commit.sizeInBytes());
  }
}
