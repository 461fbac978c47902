package io.voltlake.sink.kafka;

import static java.util.Objects.requireNonNull;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.kafka.Feeds.Demand;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/** Delivers what the feeds demand, through one consumer. */
final class Fetcher implements AutoCloseable {
  private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
  private final String servers;
  private final Metric connections;
  private Map<String, Demand> assigned = Map.of();
  private Object connectionsAtSeek;

  Fetcher(Settings settings) {
    this.consumer = Clients.consumer(settings);
    this.servers = settings.get(KafkaSettings.BOOTSTRAP_SERVERS);
    this.connections =
        consumer.metrics().values().stream()
            .filter(metric -> metric.metricName().name().equals("connection-creation-total"))
            .findAny()
            .orElseThrow();
    this.connectionsAtSeek = connections.metricValue();
  }

  void deliver(Set<Demand> demands, Duration longestWait) {
    assign(demands);
    ConsumerRecords<ByteBuffer, ByteBuffer> records;
    try {
      records = consumer.poll(longestWait);
    } catch (KafkaException e) {
      Refusal refusal =
          e instanceof OffsetOutOfRangeException moved
              ? new Refusal(
                  Refusal.Reason.UNAVAILABLE,
                  "Kafka no longer has the offsets %s; checking the table's offsets."
                      .formatted(moved.offsetOutOfRangePartitions()))
              : Brokers.unavailable(servers, "fetch messages", e);
      blamed(e).forEach(demand -> demand.reading().end(refusal));
      return;
    }
    if (!connectionsAtSeek.equals(connections.metricValue())) {
      // A broker may have restarted with less than it had. Kafka's own check, by leader epoch,
      // misses one that came back from a backup, so compare the last messages again.
      connectionsAtSeek = connections.metricValue();
      assigned.values().forEach(this::seek);
      return;
    }
    long now = Feeds.now();
    records
        .nextOffsets()
        .forEach(
            (partition, next) -> {
              List<ConsumerRecord<ByteBuffer, ByteBuffer>> fetched = records.records(partition);
              List<Message> messages = new ArrayList<>(fetched.size());
              fetched.forEach(record -> messages.add(Message.of(record)));
              requireNonNull(assigned.get(partition.topic()))
                  .reading()
                  .accept(partition.partition(), messages, next.offset(), now);
            });
  }

  /**
   * Unassigns rather than pauses, because the consumer keeps what it fetched for a paused topic.
   */
  private void assign(Set<Demand> demands) {
    if (demands.size() == assigned.size() && demands.containsAll(assigned.values())) {
      return;
    }
    Set<TopicPartition> partitions = new HashSet<>();
    Map<String, Demand> byTopic = new HashMap<>();
    for (Demand demand : demands) {
      partitions.addAll(demand.reading().offsets().keySet());
      byTopic.put(demand.topic(), demand);
    }
    consumer.assign(partitions);
    for (Demand demand : demands) {
      if (!demand.equals(assigned.get(demand.topic()))) {
        seek(demand);
      }
    }
    assigned = byTopic;
  }

  private void seek(Demand demand) {
    for (int partition = 0; partition < demand.partitions(); partition++) {
      consumer.seek(
          new TopicPartition(demand.topic(), partition), demand.reading().seek(partition));
    }
  }

  /** The topics that a failure is about, or all if it names none. */
  private Collection<Demand> blamed(KafkaException failure) {
    List<Demand> named =
        assigned.values().stream().filter(demand -> isAbout(failure, demand.topic())).toList();
    return named.isEmpty() ? assigned.values() : named;
  }

  private static boolean isAbout(KafkaException failure, String topic) {
    if (failure instanceof OffsetOutOfRangeException outOfRange) {
      return outOfRange.partitions().stream()
          .anyMatch(partition -> partition.topic().equals(topic));
    } else if (failure instanceof TopicAuthorizationException denied) {
      return denied.unauthorizedTopics().contains(topic);
    }
    // The exception for a corrupt batch names its topic only in its message.
    return String.valueOf(failure.getMessage()).contains(" " + topic + "-");
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
