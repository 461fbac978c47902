package io.voltlake.sink.kafka;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.config.Settings;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Tells whether a table has read all that Kafka held at some moment. For one thread at a time. */
public final class TopicEnds implements AutoCloseable {
  private final Settings settings;
  private @Nullable Brokers brokers;

  public TopicEnds(Settings settings) {
    this.settings = settings;
  }

  /**
   * Asks where a stream's topic ends now.
   *
   * @return a test of a table's progress; empty without brokers, or if the stream has no topic
   */
  public Optional<Predicate<Map<String, Long>>> of(String stream) throws Refusal {
    if (!KafkaRoute.isOn(settings)) {
      return Optional.empty();
    }
    String prefix = settings.get(KafkaSettings.TOPIC_PREFIX);
    try {
      Brokers asked = brokers == null ? new Brokers(settings) : brokers;
      brokers = asked;
      return asked.topics().join().stream()
          .filter(topic -> topic.startsWith(prefix) && topic.equalsIgnoreCase(prefix + stream))
          .findAny()
          .map(topic -> asked.describe(topic).join())
          .map(end -> progress -> Bookmark.hasReached(progress, end));
    } catch (KafkaException | CompletionException e) {
      throw Refusal.of(e);
    }
  }

  @Override
  public void close() {
    if (brokers != null) {
      brokers.close();
    }
  }
}
