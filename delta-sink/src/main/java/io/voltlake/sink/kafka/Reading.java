package io.voltlake.sink.kafka;

import io.voltlake.connector.row.Block;
import io.voltlake.sink.columns.ColumnSettings;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Sink;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.kafka.KafkaSettings.OnError;
import io.voltlake.sink.text.BadRecord;
import io.voltlake.sink.text.MessageDecoder;
import io.voltlake.sink.text.TextSettings;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One unbroken pass over a topic from the table's offsets: where it has got to, and the rows that
 * no batch holds yet. After any failure it is thrown away, since Kafka still has those rows.
 */
public final class Reading {
  private static final Logger LOG = LoggerFactory.getLogger(Reading.class);
  private static final long NEVER = Long.MAX_VALUE;

  private final String stream;
  private final Bookmark bookmark;
  private final MessageDecoder decoder;
  private final DeadLetters deadLetters;
  private final Completeness completeness;
  private final OnError onError;
  private final boolean hidesValues;
  private final boolean keepsMessages;
  private final long maxDelayMillis;
  private final long maxSize;

  /** By partition, the offset of a message that must come again, unchanged, before any new one. */
  private final Map<Integer, Long> toCompare = new HashMap<>();

  private TopicState topic;
  private long size;
  private long dueAt = NEVER;
  private long movedAt = Long.MIN_VALUE;
  private boolean inBacklog;
  private @Nullable Refusal end;
  private boolean halted;

  Reading(
      String stream,
      TopicState topic,
      Bookmark bookmark,
      MessageDecoder decoder,
      Settings settings,
      long now) {
    this.stream = stream;
    this.topic = topic;
    this.bookmark = bookmark;
    this.decoder = decoder;
    this.deadLetters = new DeadLetters(topic.name());
    this.completeness =
        new Completeness(settings.get(KafkaSettings.GAP_DELAY), bookmark.isStored(), now);
    this.onError = settings.get(KafkaSettings.ON_ERROR);
    this.hidesValues = ColumnSettings.hidesValues(settings.forStream(stream));
    this.keepsMessages =
        ColumnSettings.names(settings.forStream(stream), ColumnSettings.HASH).isEmpty();
    this.maxDelayMillis = settings.get(TextSettings.BATCH_MAX_DELAY).toMillis();
    this.maxSize = settings.get(KafkaSettings.BATCH_MAX_SIZE);
    if (!bookmark.truncated().isEmpty()) {
      LOG.warn(
          "topic {} was truncated: Kafka no longer has the last messages that {} read from partitions {}. Reading those again from their oldest message; rows that the table has are dropped.",
          topic.name(),
          stream,
          bookmark.truncated());
      dueAt = now;
    }
  }

  /** The offset of the next message that a partition must deliver. */
  public long offset(int partition) {
    return toCompare.getOrDefault(partition, bookmark.offset(partition));
  }

  /** Where a consumer must start on a partition: at the last message read, to see it unchanged. */
  public long seek(int partition) {
    toCompare.remove(partition);
    bookmark.lastRead(partition, topic).ifPresent(last -> toCompare.put(partition, last));
    return offset(partition);
  }

  /** Whether Kafka was last seen to have offsets that a partition has not delivered. */
  public boolean isBehind(int partition) {
    return offset(partition) < topic.partitions().get(partition).end();
  }

  /** The offset of the next new message, for every partition known. */
  public Map<TopicPartition, Long> offsets() {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    for (int partition = 0; partition < partitions(); partition++) {
      offsets.put(new TopicPartition(topic.name(), partition), bookmark.offset(partition));
    }
    return offsets;
  }

  /** Takes one partition's next messages, which with any that Kafka hides reach up to an offset. */
  public void accept(int partition, Iterable<Message> messages, long nextOffset, long now) {
    if (end != null) {
      return;
    }
    try {
      takeAll(partition, messages, nextOffset, now);
    } catch (RuntimeException | Error e) {
      // Half a row may have been added, so nothing of this batch is committed.
      dueAt = NEVER;
      end = Refusal.of(e);
    }
  }

  private void takeAll(int partition, Iterable<Message> messages, long nextOffset, long now) {
    long next = bookmark.offset(partition);
    long reached = nextOffset;
    Message last = null;
    for (Message message : messages) {
      if (message.offset() < next) {
        if (bookmark.isLastRead(message)) {
          toCompare.remove(partition);
        }
      } else if (toCompare.containsKey(partition)) {
        break;
      } else if (take(message)) {
        last = message;
      } else {
        reached = message.offset();
        break;
      }
    }
    size = decoder.sizeInBytes() + deadLetters.sizeInBytes();
    if (last != null) {
      bookmark.noteLastRead(last);
    }
    if (nextOffset > toCompare.getOrDefault(partition, NEVER)) {
      bookmark.markTruncated(partition);
      dueAt = now;
      end(
          new Refusal(
              Refusal.Reason.UNAVAILABLE,
              "topic %s was truncated: offset %d of partition %d is no longer the message that was read there. The partition will be read again."
                  .formatted(topic.name(), offset(partition), partition)));
    } else if (reached > next) {
      bookmark.moveTo(partition, reached);
      movedAt = now;
      dueAt = Math.min(dueAt, now + maxDelayMillis);
    }
  }

  @SuppressWarnings("ByteBufferBackingArray") // The offset is taken into account.
  private boolean take(Message message) {
    ByteBuffer value = message.value();
    if (value == null) {
      return reject(message, "the message has no value", false);
    }
    if (message.isAvro()) {
      return reject(message, Message.AVRO, true);
    }
    if (value.remaining() > Message.MAX_BYTES) {
      return reject(
          message,
          "the message has %d bytes, more than any row. A dead letter keeps the first %d"
              .formatted(value.remaining(), Message.MAX_BYTES),
          false);
    }
    try {
      int start = value.arrayOffset() + value.position();
      decoder.decode(value.array(), start, value.remaining(), message.timestampMicros());
      return true;
    } catch (BadRecord e) {
      return reject(message, e.reason(), e.lacksIdentity());
    }
  }

  /**
   * Puts a message aside, or halts at it and returns false.
   *
   * @param recurring whether the exporter's settings are the cause, so that all messages will fail
   */
  private boolean reject(Message message, String cause, boolean recurring) {
    String reason = hidesValues ? BadRecord.withoutValues(cause) : cause;
    if (onError == OnError.DEAD_LETTER_ALL || (onError == OnError.DEAD_LETTER && !recurring)) {
      // Nobody can say where in a broken message a hashed value is, so only Kafka keeps it.
      deadLetters.add(
          keepsMessages
              ? message
              : new Message(
                  message.partition(), message.offset(), message.timestampMillis(), null, null),
          reason);
      return true;
    }
    halted = true;
    end(
        Refusal.incompatible(
            "topic %s partition %d offset %d: %s. To put the message aside, restart with stream.%s.%s=%s."
                .formatted(
                    topic.name(),
                    message.partition(),
                    message.offset(),
                    reason,
                    stream,
                    KafkaSettings.ON_ERROR.key(),
                    recurring ? "dead-letter-all" : "dead-letter")));
    return false;
  }

  /** Takes no more messages. What has been read is still committed. */
  public void end(Refusal why) {
    if (end == null) {
      end = why;
    }
  }

  /** Why it takes no more messages, if so. */
  Optional<Refusal> ending() {
    return Optional.ofNullable(end);
  }

  /** Whether it ended at a message that another pass would only meet again. */
  boolean isHalted() {
    return halted;
  }

  void surveyed(TopicState latest, long askedAt) throws Refusal {
    bookmark.checkSameTopic(stream, latest);
    latest.requireReadable();
    // An answer that was asked for before the last messages came may end before them.
    if (askedAt > movedAt && bookmark.isBeyond(latest)) {
      throw new Refusal(
          Refusal.Reason.UNAVAILABLE,
          "topic %s was truncated: it ends before the offsets that were read. It will be read again."
              .formatted(topic.name()));
    }
    // A broker that has not yet heard of new partitions must not make us forget them.
    if (latest.partitions().size() >= partitions()) {
      topic = latest;
      completeness.surveyed(latest, askedAt);
    }
  }

  int partitions() {
    return topic.partitions().size();
  }

  long sizeInBytes() {
    return size;
  }

  boolean isEmpty() {
    return dueAt == NEVER;
  }

  boolean isCaughtUp() {
    return isEmpty() && bookmark.reached(topic);
  }

  boolean isFull(long allowance) {
    return !isEmpty() && size >= Math.min(allowance, maxSize);
  }

  /** Whether a batch should close now. The tail of a backlog does not wait for more to come. */
  boolean isDue(long allowance, long now) {
    if (isEmpty()) {
      return completeness.isDue(bookmark);
    }
    return end != null
        || now >= dueAt
        || isFull(allowance)
        || (inBacklog && bookmark.isAtEndOf(topic));
  }

  /**
   * Closes the batch and submits it. Dead letters go first: no offset passes one not yet stored.
   */
  Commit commit(Sink sink, long now) {
    List<Block> rows = decoder.drain();
    Optional<Block> letters = deadLetters.drain();
    Batch batch =
        new Batch(stream, rows, bookmark.toProgress(), completeness.upTo(rows, bookmark, now));
    CompletableFuture<Receipt> receipt =
        letters.isEmpty()
            ? sink.submit(batch)
            : putAside(sink, letters.get()).thenCompose(stored -> sink.submit(batch));
    Commit commit = new Commit(receipt, offsets(), size, now);
    inBacklog = now < dueAt && !isEmpty();
    size = 0;
    dueAt = NEVER;
    return commit;
  }

  private CompletableFuture<Receipt> putAside(Sink sink, Block letters) {
    LOG.warn(
        "{}: putting messages that cannot be parsed in the table {}_dead_letters: {} of them",
        stream,
        stream,
        letters.rows());
    return sink.submit(
        new Batch(
            stream + DeadLetters.STREAM_SUFFIX, List.of(letters), Map.of(), Batch.INCOMPLETE));
  }

  /** A batch in flight, and the offsets that the table has once it is stored. */
  record Commit(
      CompletableFuture<Receipt> receipt,
      Map<TopicPartition, Long> offsets,
      long sizeInBytes,
      long startedAt) {}
}
