package io.voltlake.sink.kafka;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Sink;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.kafka.Feeds.Demand;
import java.io.Closeable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The daemon's Kafka route: one thread that finds the exporter's topics and reads them all. */
public final class KafkaRoute implements Closeable {
  /** The name under which health is reported for faults of the whole route. */
  public static final String ALL_STREAMS = "*";

  private static final Logger LOG = LoggerFactory.getLogger(KafkaRoute.class);
  private static final Duration TICK = Duration.ofMillis(50);

  private final Settings settings;
  private final Sink sink;
  private final BiConsumer<String, Optional<Refusal>> listener;
  private final Health health;
  private final long discoveryMillis;
  private final CountDownLatch closing = new CountDownLatch(1);
  private final Thread thread = new Thread(this::run, "kafka-route");

  private KafkaRoute(Settings settings, Sink sink, BiConsumer<String, Optional<Refusal>> listener) {
    this.settings = settings;
    this.sink = sink;
    this.listener = listener;
    this.health = new Health(listener);
    this.discoveryMillis = settings.get(KafkaSettings.DISCOVERY_INTERVAL).toMillis();
  }

  /**
   * Starts the route, or nothing unless {@code kafka.bootstrap.servers} is set. Brokers that do not
   * answer are a matter of health: it keeps trying.
   *
   * @param health hears, on the route's thread, that a stream is held up and why, or is well again
   * @throws SettingsException as {@link #check} does
   */
  public static KafkaRoute start(
      Settings settings, Sink sink, BiConsumer<String, Optional<Refusal>> health) {
    KafkaRoute route = new KafkaRoute(settings, sink, health);
    if (isOn(settings)) {
      check(settings);
      route.thread.start();
    }
    return route;
  }

  public static boolean isOn(Settings settings) {
    return settings.find(KafkaSettings.BOOTSTRAP_SERVERS).isPresent();
  }

  /** Throws a {@link SettingsException} if the route is on and its settings or DDL are unusable. */
  public static void check(Settings settings) {
    if (isOn(settings)) {
      Clients.check(settings);
      Decoders.load(settings);
    }
  }

  /** Asks the brokers which topics the route would read. */
  public static List<String> topics(Settings settings) throws Refusal {
    String prefix = settings.get(KafkaSettings.TOPIC_PREFIX);
    try (Brokers brokers = new Brokers(settings)) {
      return brokers.topics().join().stream()
          .filter(topic -> topic.startsWith(prefix))
          .sorted()
          .toList();
    } catch (KafkaException | CompletionException e) {
      throw refusal(settings, e);
    }
  }

  /** Names each of these topics that is compacted, or whose newest messages are Avro. */
  public static List<String> problems(Settings settings, List<String> topics) throws Refusal {
    List<String> problems = new ArrayList<>();
    try (Brokers brokers = new Brokers(settings);
        Probe probe = new Probe(settings)) {
      Map<TopicPartition, Long> newest = new HashMap<>();
      for (CompletableFuture<TopicState> described :
          topics.stream().map(brokers::describe).toList()) {
        TopicState topic = described.join();
        topic.problem().ifPresent(problems::add);
        for (int partition = 0; partition < topic.partitions().size(); partition++) {
          TopicState.Range held = topic.partitions().get(partition);
          if (held.oldest() < held.end()) {
            // The very last offset may be a transaction's marker.
            newest.put(
                new TopicPartition(topic.name(), partition),
                Math.max(held.oldest(), held.end() - 2));
          }
        }
      }
      probe
          .topicsWithAvro(newest)
          .forEach(topic -> problems.add("topic %s: %s.".formatted(topic, Message.AVRO)));
      return problems;
    } catch (KafkaException | CompletionException e) {
      throw refusal(settings, e);
    }
  }

  private void run() {
    try {
      do {
        try (Brokers brokers = new Brokers(settings);
            Fetcher fetcher = new Fetcher(settings)) {
          read(brokers, fetcher);
        } catch (RuntimeException | Error e) {
          health.report(ALL_STREAMS, refusal(settings, e));
        }
      } while (!closing.await(discoveryMillis, TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void read(Brokers brokers, Fetcher fetcher) throws InterruptedException {
    Feeds feeds = new Feeds(settings, sink, brokers::describe, listener);
    GroupOffsets group = new GroupOffsets(brokers, settings.get(KafkaSettings.GROUP_ID));
    CompletableFuture<Set<String>> listing = null;
    long listAt = Feeds.now();
    LOG.info(
        "reading the topics {}* from Kafka at {}",
        settings.get(KafkaSettings.TOPIC_PREFIX),
        settings.get(KafkaSettings.BOOTSTRAP_SERVERS));
    try {
      while (closing.getCount() > 0) {
        long now = Feeds.now();
        if (listing == null && now >= listAt) {
          listing = brokers.topics();
        } else if (listing != null && listing.isDone()) {
          follow(feeds, listing, now);
          listing = null;
          listAt = now + discoveryMillis;
        }
        Set<Demand> demands = feeds.step(now);
        group.step(feeds, now);
        if (demands.isEmpty()) {
          feeds.await(TICK);
        } else {
          fetcher.deliver(demands, TICK);
        }
      }
      feeds.flush();
      group.finish(feeds);
    } finally {
      feeds.close();
      feeds.health().clearAll();
    }
  }

  private void follow(Feeds feeds, CompletableFuture<Set<String>> listing, long now) {
    try {
      feeds.follow(listing.join(), now);
      health.clear(ALL_STREAMS);
    } catch (CompletionException e) {
      health.report(ALL_STREAMS, Refusal.of(e));
    }
  }

  private static Refusal refusal(Settings settings, Throwable failure) {
    return failure instanceof KafkaException
        ? Brokers.unavailable(settings.get(KafkaSettings.BOOTSTRAP_SERVERS), "connect", failure)
        : Refusal.of(failure);
  }

  /** Commits what has been read, if the sink takes it within a few seconds, and stops. */
  @Override
  public void close() {
    closing.countDown();
    try {
      thread.join();
      health.clearAll();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
