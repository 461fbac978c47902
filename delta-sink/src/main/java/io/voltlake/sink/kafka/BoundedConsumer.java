package io.voltlake.sink.kafka;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/**
 * A consumer whose polls are bounded in bytes. Kafka's own limits count compressed bytes, and a
 * megabyte of those can unpack to a gigabyte.
 */
final class BoundedConsumer extends KafkaConsumer<ByteBuffer, ByteBuffer> {
  private static final long POLL_BYTES = 16 << 20;

  private final Budget budget;

  BoundedConsumer(Map<String, Object> properties) {
    this(properties, new Budget());
  }

  private BoundedConsumer(Map<String, Object> properties, Budget budget) {
    super(properties, budget, budget);
    this.budget = budget;
  }

  @Override
  public ConsumerRecords<ByteBuffer, ByteBuffer> poll(Duration timeout) {
    budget.bytes = 0;
    budget.parts = 0;
    return super.poll(timeout);
  }

  /**
   * When a deserializer fails, a poll returns the messages that it has, and the next poll tries
   * that message again. The first message's key and value always pass, so each poll gets on.
   */
  private static final class Budget extends ByteBufferDeserializer {
    long bytes;
    int parts;

    @Override
    public ByteBuffer deserialize(String topic, Headers headers, ByteBuffer data) {
      if (++parts > 2 && bytes > POLL_BYTES) {
        throw new SerializationException("this poll is full");
      }
      bytes += data.remaining();
      return data;
    }
  }
}
