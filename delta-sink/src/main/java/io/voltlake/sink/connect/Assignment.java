package io.voltlake.sink.connect;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.kafka.Brokers;
import io.voltlake.sink.kafka.Feeds;
import io.voltlake.sink.kafka.Feeds.Demand;
import io.voltlake.sink.kafka.KafkaSettings;
import io.voltlake.sink.kafka.Message;
import io.voltlake.sink.kafka.Probe;
import io.voltlake.sink.kafka.Reading;
import io.voltlake.sink.kafka.TopicState;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.mirror.Mirrors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The topics that a task reads, and the tables that it writes, from one rebalance to the next. */
final class Assignment implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Assignment.class);
  private static final long TICK_MILLIS = 50;
  private static final long MARKER_CHECK_MILLIS = 1000;

  private final Brokers brokers;
  private final SinkTaskContext context;
  private final Set<TopicPartition> assigned;
  private final Lake lake;
  private final Optional<Mirrors> mirrors;
  private final Feeds feeds;
  private final Settings settings;
  private Map<String, Demand> flowing = Map.of();
  private Map<TopicPartition, Long> behind = Map.of();
  private long checkMarkersAt = Long.MIN_VALUE;
  private @Nullable Probe probe;

  Assignment(
      Settings settings, Brokers brokers, SinkTaskContext context, Set<TopicPartition> assigned)
      throws IOException {
    this.settings = settings;
    this.brokers = brokers;
    this.context = context;
    this.assigned = assigned;
    this.lake = Lake.claiming(settings);
    try {
      this.feeds =
          new Feeds(settings, new ReclaimingSink(lake), brokers::describe, (stream, fault) -> {});
      follow(settings);
      Set<String> streams =
          assigned.stream()
              .flatMap(partition -> feeds.streamOf(partition.topic()).stream())
              .collect(Collectors.toSet());
      this.mirrors = Mirrors.ofStreams(settings, lake, streams);
    } catch (IOException | RuntimeException e) {
      lake.close();
      throw e;
    }
  }

  private void follow(Settings settings) {
    Set<String> topics =
        assigned.stream().map(TopicPartition::topic).collect(Collectors.toCollection(TreeSet::new));
    for (String topic : topics) {
      if (feeds.streamOf(topic).isEmpty()) {
        throw new ConnectException(
            "topic %s is not %s followed by a stream's name. Narrow the connector's topics, or set %s%s."
                .formatted(
                    topic,
                    settings.get(KafkaSettings.TOPIC_PREFIX),
                    ConnectorSettings.PREFIX,
                    KafkaSettings.TOPIC_PREFIX.key()));
      }
    }
    LOG.info("this task now writes the tables of {}", topics);
    feeds.follow(topics, Feeds.now());
  }

  void put(Collection<SinkRecord> records) {
    long now = Feeds.now();
    Map<TopicPartition, List<Message>> byPartition = new HashMap<>();
    for (SinkRecord record : records) {
      byPartition
          .computeIfAbsent(
              new TopicPartition(record.topic(), record.kafkaPartition()), key -> new ArrayList<>())
          .add(message(record));
    }
    byPartition.forEach((partition, messages) -> deliver(partition, messages, now));
    if (now >= checkMarkersAt) {
      passMarkers(now);
      checkMarkersAt = Feeds.now() + MARKER_CHECK_MILLIS;
    }
    steer(feeds.step(now));
    context.timeout(TICK_MILLIS);
  }

  private void deliver(TopicPartition partition, List<Message> messages, long now) {
    Demand demand = flowing.get(partition.topic());
    if (demand == null || partition.partition() >= demand.partitions()) {
      return; // The consumer seeks back before this partition flows.
    }
    Reading reading = demand.reading();
    try {
      requireNoReset(partition, reading.offset(partition.partition()), messages.get(0).offset());
      reading.accept(
          partition.partition(), messages, messages.get(messages.size() - 1).offset() + 1, now);
    } catch (Refusal | CompletionException e) {
      reading.end(Refusal.of(e));
    }
  }

  /**
   * Connect's consumer silently resets an offset that is out of range. A jump forwards is harmless
   * only if Kafka still has the expected offset, which is then a transaction's marker.
   */
  private void requireNoReset(TopicPartition partition, long expected, long delivered)
      throws Refusal {
    if (delivered < expected || (delivered > expected && oldestOffset(partition) > expected)) {
      throw new Refusal(
          Refusal.Reason.UNAVAILABLE,
          "Kafka delivered offset %d of %s in place of %d; checking the table's offsets."
              .formatted(delivered, partition, expected));
    }
  }

  private long oldestOffset(TopicPartition partition) {
    List<TopicState.Range> ranges = brokers.describe(partition.topic()).join().partitions();
    return partition.partition() < ranges.size()
        ? ranges.get(partition.partition()).oldest()
        : Long.MAX_VALUE;
  }

  /**
   * Connect never shows a transaction's marker, so a partition that ends in one stays behind. Once
   * retention had passed the marker it would look like a lost message, so step over it now.
   */
  private void passMarkers(long now) {
    Map<TopicPartition, Long> before = behind;
    behind = new HashMap<>();
    for (Demand demand : flowing.values()) {
      for (int partition = 0; partition < demand.partitions(); partition++) {
        if (demand.reading().isBehind(partition)) {
          behind.put(
              new TopicPartition(demand.topic(), partition), demand.reading().offset(partition));
        }
      }
    }
    Map<TopicPartition, Long> stalled = new HashMap<>(behind);
    stalled.entrySet().retainAll(before.entrySet());
    if (stalled.isEmpty()) {
      return;
    }
    try {
      probe = probe == null ? new Probe(settings) : probe;
      probe
          .skipMarkers(stalled)
          .forEach(
              (partition, next) ->
                  Objects.requireNonNull(flowing.get(partition.topic()))
                      .reading()
                      .accept(partition.partition(), List.of(), next, now));
    } catch (OffsetOutOfRangeException e) {
      e.partitions()
          .forEach(
              partition ->
                  Objects.requireNonNull(flowing.get(partition.topic()))
                      .reading()
                      .end(
                          new Refusal(
                              Refusal.Reason.UNAVAILABLE,
                              "Kafka no longer has the next offset of %s; checking the table's offsets."
                                  .formatted(partition))));
    } catch (KafkaException e) {
      LOG.debug(
          "cannot look for transaction markers ({}); trying again", e.getClass().getSimpleName());
    }
  }

  /** Pauses the topics that have no room, and resumes the others where their readings are. */
  private void steer(Set<Demand> demands) {
    Map<String, Demand> wanted = new HashMap<>();
    demands.forEach(demand -> wanted.put(demand.topic(), demand));
    if (wanted.equals(flowing)) {
      return;
    }
    for (TopicPartition partition : assigned) {
      Demand demand = wanted.get(partition.topic());
      if (Objects.equals(demand, flowing.get(partition.topic()))) {
        continue;
      }
      if (demand == null || partition.partition() >= demand.partitions()) {
        context.pause(partition);
      } else {
        context.offset(partition, demand.reading().seek(partition.partition()));
        context.resume(partition);
      }
    }
    flowing = wanted;
  }

  private static Message message(SinkRecord record) {
    return new Message(
        record.kafkaPartition(),
        record.kafkaOffset(),
        Objects.requireNonNullElse(record.timestamp(), -1L),
        bytes(record.key()),
        bytes(record.value()));
  }

  private static @Nullable ByteBuffer bytes(@Nullable Object converted) {
    return converted == null ? null : ByteBuffer.wrap((byte[]) converted);
  }

  Map<TopicPartition, OffsetAndMetadata> committed() {
    return feeds.committed();
  }

  /** Commits what has been read, and lets go of the tables. */
  @Override
  public void close() {
    mirrors.ifPresent(Mirrors::close);
    try {
      feeds.flush();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      feeds.close();
      lake.close();
      if (probe != null) {
        probe.close();
      }
    }
  }
}
