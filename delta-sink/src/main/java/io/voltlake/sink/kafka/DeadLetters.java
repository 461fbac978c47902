package io.voltlake.sink.kafka;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnBuilder;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Collects messages that cannot be parsed, as rows of their stream's dead-letter table. */
final class DeadLetters {
  static final String STREAM_SUFFIX = "$dead_letters";

  private static final int LONGEST_REASON = 1000;
  private static final Schema SCHEMA =
      Schema.ofStream(
          List.of(
              new Column("kafka_topic", ColumnType.VARCHAR),
              new Column("kafka_partition", ColumnType.INTEGER),
              new Column("kafka_offset", ColumnType.BIGINT),
              new Column("kafka_key", ColumnType.VARBINARY),
              new Column("kafka_value", ColumnType.VARBINARY),
              new Column("reason", ColumnType.VARCHAR)));

  private final String topic;
  private BlockBuilder letters = new BlockBuilder(SCHEMA);

  DeadLetters(String topic) {
    this.topic = topic;
  }

  void add(Message message, String reason) {
    // The identity is the same each time that the message is read, so the sink stores it once.
    letters.column(Schema.PARTITION_ID).addLong(message.partition());
    letters.column(Schema.SEQUENCE_NUMBER).addLong(message.offset());
    letters.column(Schema.EXPORT_TIMESTAMP).addLong(message.timestampMicros());
    letters.column(Schema.TRANSACTION_ID).addNull();
    letters.column(Schema.SITE_ID).addNull();
    letters.column(Schema.OPERATION).addNull();
    column("kafka_topic").addString(topic);
    column("kafka_partition").addLong(message.partition());
    column("kafka_offset").addLong(message.offset());
    addBytes(column("kafka_key"), message.key());
    addBytes(column("kafka_value"), message.value());
    column("reason").addString(reason.substring(0, Math.min(reason.length(), LONGEST_REASON)));
    letters.endRow();
  }

  long sizeInBytes() {
    return letters.sizeInBytes();
  }

  /** Returns what was collected, if anything, and lets go of its memory. */
  Optional<Block> drain() {
    if (letters.rows() == 0) {
      return Optional.empty();
    }
    Block block = letters.build();
    letters = new BlockBuilder(SCHEMA);
    return Optional.of(block);
  }

  private ColumnBuilder column(String name) {
    return letters.column(SCHEMA.positionOf(name));
  }

  @SuppressWarnings("ByteBufferBackingArray") // The offset is taken into account.
  private static void addBytes(ColumnBuilder column, @Nullable ByteBuffer bytes) {
    if (bytes == null) {
      column.addNull();
    } else {
      column.addBytes(
          bytes.array(),
          bytes.arrayOffset() + bytes.position(),
          Math.min(bytes.remaining(), Message.MAX_BYTES));
    }
  }
}
