package io.voltlake.sink.kafka;

import java.nio.ByteBuffer;
import java.time.Instant;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** One Kafka message. Its key and value are heap buffers whose positions stay where they are. */
public record Message(
    int partition,
    long offset,
    long timestampMillis,
    @Nullable ByteBuffer key,
    @Nullable ByteBuffer value) {
  private static final long LAST_MILLIS = Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();

  static Message of(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    return new Message(
        record.partition(), record.offset(), record.timestamp(), record.key(), record.value());
  }

  /** Kafka's timestamp, kept to what a table can hold, since a producer may send any number. */
  long timestampMicros() {
    return Math.max(0, Math.min(timestampMillis, LAST_MILLIS)) * 1000;
  }
}
