package io.voltlake.sink.kafka;

import static java.util.Objects.requireNonNull;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Sink;
import io.voltlake.sink.config.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The topics that one thread carries into their tables, within one budget of memory. Its driver,
 * the daemon's consumer or a Connect task, calls {@link #step} and delivers what that asks for.
 */
public final class Feeds implements AutoCloseable {
  static final long BUDGET_BYTES = 64L << 20;

  private static final Logger LOG = LoggerFactory.getLogger(Feeds.class);
  private static final Duration FLUSH_TIMEOUT = Duration.ofSeconds(5);

  private final FeedContext context;
  private final String prefix;
  private final Map<String, Feed> feeds = new TreeMap<>();

  /**
   * A reading that has room for messages. Whenever a demand differs from those of the last
   * delivery, the consumer must seek to its offsets.
   */
  public record Demand(String topic, Reading reading, int partitions) {}

  /**
   * Reads the DDL, and nothing else yet.
   *
   * @param health hears that a stream is held up and why, or that it no longer is
   */
  public Feeds(
      Settings settings,
      Sink sink,
      Function<String, CompletableFuture<TopicState>> describe,
      BiConsumer<String, Optional<Refusal>> health) {
    this.prefix = settings.get(KafkaSettings.TOPIC_PREFIX);
    this.context =
        new FeedContext(
            settings, sink, describe, new Decoders(settings), new Health(health), new Semaphore(0));
  }

  /** Lets go of the connection to VoltDB, if there is one. It commits nothing. */
  @Override
  public void close() {
    context.decoders().close();
  }

  /** The clock of {@link #step}, in milliseconds. */
  public static long now() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }

  /** The stream that a topic feeds, if its name says so. */
  public Optional<String> streamOf(String topic) {
    return topic.startsWith(prefix) && topic.length() > prefix.length()
        ? Optional.of(topic.substring(prefix.length()).toLowerCase(Locale.ROOT))
        : Optional.empty();
  }

  /** Reads these topics from now on, and no others. Names without the prefix are passed over. */
  public void follow(Set<String> topics, long now) {
    for (String topic : List.copyOf(feeds.keySet())) {
      if (!topics.contains(topic) && requireNonNull(feeds.get(topic)).flush(now)) {
        forget(topic);
      }
    }
    Map<String, List<String>> byStream = new TreeMap<>();
    for (String topic : new TreeSet<>(topics)) {
      streamOf(topic)
          .ifPresent(
              stream -> byStream.computeIfAbsent(stream, key -> new ArrayList<>()).add(topic));
    }
    byStream.forEach(this::follow);
  }

  private void follow(String stream, List<String> topics) {
    if (topics.size() == 1) {
      feeds.computeIfAbsent(topics.get(0), topic -> new Feed(topic, stream, context));
    } else {
      topics.forEach(feeds::remove);
      health()
          .report(
              stream,
              Refusal.incompatible(
                  "the topics %s differ only in case, and a table keeps the offsets of one. Delete the other."
                      .formatted(topics)));
    }
  }

  private void forget(String topic) {
    LOG.warn("topic {} is gone, with any messages that had not been read", topic);
    feeds.remove(topic);
    streamOf(topic).ifPresent(health()::clear);
  }

  /**
   * Does what is due, and says which topics to deliver next.
   *
   * <p>An open batch may grow to half of what is left of the budget. So one busy stream gets full
   * batches, many get equal ones, and those whose commits hang always leave room for the rest.
   */
  public Set<Demand> step(long now) {
    context.answers().drainPermits();
    long allowance = allowance();
    feeds.values().forEach(feed -> feed.step(allowance, now));
    long left = allowance();
    Set<Demand> demands = new HashSet<>();
    feeds.forEach(
        (topic, feed) ->
            feed.reading()
                .filter(reading -> left > 0 && reading.ending().isEmpty() && !reading.isFull(left))
                .ifPresent(
                    reading -> demands.add(new Demand(topic, reading, reading.partitions()))));
    return demands;
  }

  private long allowance() {
    return (BUDGET_BYTES - heldBytes()) / 2;
  }

  long heldBytes() {
    return feeds.values().stream().mapToLong(Feed::heldBytes).sum();
  }

  /** Waits until a step has something new to do, or for so long. */
  public void await(Duration longest) throws InterruptedException {
    context.answers().tryAcquire(longest.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Commits what has been read. It gives up after a few seconds, since Kafka keeps the rows. */
  public void flush() throws InterruptedException {
    long deadline = now() + FLUSH_TIMEOUT.toMillis();
    while (feeds.values().stream().filter(feed -> !feed.flush(now())).count() > 0
        && now() < deadline) {
      await(Duration.ofMillis(100));
    }
  }

  /** The offsets that the tables are known to have. */
  public Map<TopicPartition, OffsetAndMetadata> committed() {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    for (Feed feed : feeds.values()) {
      feed.committed()
          .forEach((partition, offset) -> offsets.put(partition, new OffsetAndMetadata(offset)));
    }
    return offsets;
  }

  Health health() {
    return context.health();
  }
}
