package io.voltlake.sink.kafka;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** One Kafka message. Its key and value are heap buffers whose positions stay where they are. */
public record Message(
    int partition,
    long offset,
    long timestampMillis,
    @Nullable ByteBuffer key,
    @Nullable ByteBuffer value) {
  /** A row of VoltDB has at most 2 MB, and twice that as text. */
  static final int MAX_BYTES = 8 << 20;

  static final String AVRO =
      "the message is Avro, which Voltlake does not read. Remove type=avro from the exporter, so that it writes CSV";

  private static final long LAST_MILLIS = Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();

  static Message of(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    return new Message(
        record.partition(), record.offset(), record.timestamp(), record.key(), record.value());
  }

  /** Whether it starts as a schema registry's messages do: a zero byte, then a schema's id. */
  boolean isAvro() {
    if (value == null || value.remaining() <= 1 + Integer.BYTES) {
      return false;
    }
    int schemaId = value.getInt(value.position() + 1);
    return value.get(value.position()) == 0 && schemaId > 0 && schemaId < 1 << 24;
  }

  /** Tells it from another message that Kafka might later hold at its offset. */
  int checksum() {
    CRC32C crc = new CRC32C();
    if (value != null) {
      crc.update(value.duplicate());
    }
    return (int) crc.getValue() ^ Long.hashCode(timestampMillis);
  }

  /** Kafka's timestamp, kept to what a table can hold, since a producer may send any number. */
  long timestampMicros() {
    return Math.max(0, Math.min(timestampMillis, LAST_MILLIS)) * 1000;
  }
}
