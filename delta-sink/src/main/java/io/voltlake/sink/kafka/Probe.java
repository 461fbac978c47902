package io.voltlake.sink.kafka;

import io.voltlake.sink.config.Settings;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Looks at what lies at some offsets, with a consumer of its own. It stores nothing. */
public final class Probe implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);

  private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;

  public Probe(Settings settings) {
    consumer = Clients.consumer(settings);
  }

  /** For each partition that answers within a second, the offset after any transaction markers. */
  public Map<TopicPartition, Long> skipMarkers(Map<TopicPartition, Long> offsets) {
    Map<TopicPartition, Long> reached = new HashMap<>();
    fetchOnce(
        offsets,
        1000,
        (partition, messages) ->
            reached.put(
                partition,
                messages.isEmpty() ? consumer.position(partition) : messages.get(0).offset()));
    return reached;
  }

  Set<String> topicsWithAvro(Map<TopicPartition, Long> offsets) {
    Set<String> topics = new TreeSet<>();
    fetchOnce(
        offsets,
        10_000,
        (partition, messages) -> {
          if (messages.stream().map(Message::of).anyMatch(Message::isAvro)) {
            topics.add(partition.topic());
          }
        });
    return topics;
  }

  private void fetchOnce(
      Map<TopicPartition, Long> offsets,
      long patienceMillis,
      BiConsumer<TopicPartition, List<ConsumerRecord<ByteBuffer, ByteBuffer>>> visitor) {
    consumer.assign(offsets.keySet());
    try {
      offsets.forEach(consumer::seek);
      long deadline = Feeds.now() + patienceMillis;
      while (consumer.paused().size() < offsets.size() && Feeds.now() < deadline) {
        ConsumerRecords<ByteBuffer, ByteBuffer> records = consumer.poll(POLL);
        Set<TopicPartition> answered = records.nextOffsets().keySet();
        answered.forEach(partition -> visitor.accept(partition, records.records(partition)));
        consumer.pause(answered);
      }
    } finally {
      consumer.unsubscribe();
    }
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
