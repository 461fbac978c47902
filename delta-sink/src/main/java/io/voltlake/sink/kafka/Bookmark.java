package io.voltlake.sink.kafka;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.kafka.TopicState.Range;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;

/**
 * A place in a topic, as a table stores it. Every batch carries a whole bookmark, so whichever
 * commit comes last leaves one that is true. It decides where to read, and does no I/O.
 *
 * <p>An offset alone does not say where we were: a partition that loses its tail gives the same
 * offsets to new messages. So a bookmark also has the fingerprint of the last message read, and
 * after every seek that message is fetched again and compared.
 *
 * <pre>
 * offset     0 .. 59   60 .. 99   100 .. 159
 * read       a         b                       next is 100, and the fingerprint is that of 99
 * now        a         c          c            99 differs, so the partition is read again from 0
 * </pre>
 *
 * <p>Reading again is always safe, since the table drops the rows that it has.
 */
final class Bookmark {
  private static final String TOPIC_HIGH = "kafka.topic.high";
  private static final String TOPIC_LOW = "kafka.topic.low";
  private static final String REREAD = "kafka.reread";
  private static final String OFFSET = "kafka.offset.";
  private static final String FINGERPRINT = "kafka.fingerprint.";
  private static final int MOST_RANGES_NAMED = 20;

  // In place of a fingerprint, which is an offset's low 32 bits above the message's checksum.
  private static final long UNKNOWN = 0;
  private static final long DIFFERS = 1;

  private final Uuid topicId;
  private final long reread;
  private final boolean stored;
  private final Map<Integer, Long> offsets = new TreeMap<>();
  private final Map<Integer, Long> fingerprints = new TreeMap<>();
  private final List<Integer> truncated = new ArrayList<>();

  private Bookmark(Uuid topicId, long reread, boolean stored) {
    this.stored = stored;
    this.topicId = topicId;
    this.reread = reread;
  }

  /**
   * Where to go on reading.
   *
   * @param topic asked for after the progress was read, so its ends are not behind it
   * @param reread the value of {@code kafka.reread}
   * @throws Refusal if going on would skip messages
   */
  static Bookmark resume(String stream, Map<String, Long> progress, TopicState topic, long reread)
      throws Refusal {
    topic.requireReadable();
    Bookmark stored = parse(progress);
    if (stored.isStored() && reread <= stored.reread) {
      stored.check(stream, topic);
      return stored;
    }
    Bookmark oldest = new Bookmark(topic.id(), reread, false);
    // A table cannot forget a name, and a recreated topic may have fewer partitions.
    stored.offsets.keySet().forEach(partition -> oldest.moveTo(partition, 0));
    stored.fingerprints.keySet().forEach(partition -> oldest.fingerprints.put(partition, UNKNOWN));
    for (int partition = 0; partition < topic.partitions().size(); partition++) {
      oldest.moveTo(partition, topic.partitions().get(partition).oldest());
    }
    return oldest;
  }

  /** Whether a table with this progress has read every message that the topic held. */
  static boolean hasReached(Map<String, Long> progress, TopicState topic) {
    Bookmark stored = parse(progress);
    return stored.topicId.equals(topic.id())
        ? stored.reached(topic)
        : topic.partitions().stream().allMatch(held -> held.oldest() == held.end());
  }

  private static Bookmark parse(Map<String, Long> progress) {
    Uuid id = new Uuid(progress.getOrDefault(TOPIC_HIGH, 0L), progress.getOrDefault(TOPIC_LOW, 0L));
    Bookmark bookmark =
        new Bookmark(id, progress.getOrDefault(REREAD, 0L), progress.containsKey(TOPIC_HIGH));
    progress.forEach(
        (name, value) -> {
          if (name.startsWith(OFFSET)) {
            bookmark.moveTo(Integer.parseInt(name.substring(OFFSET.length())), value);
          } else if (name.startsWith(FINGERPRINT)) {
            bookmark.fingerprints.put(
                Integer.parseInt(name.substring(FINGERPRINT.length())), value);
          }
        });
    return bookmark;
  }

  private void check(String stream, TopicState topic) throws Refusal {
    checkSameTopic(stream, topic);
    List<String> missing = new ArrayList<>();
    for (int partition = 0; partition < topic.partitions().size(); partition++) {
      Range held = topic.partitions().get(partition);
      long next = offset(partition);
      if (next > held.end()
          || (next >= held.oldest() && fingerprints.getOrDefault(partition, UNKNOWN) == DIFFERS)) {
        truncated.add(partition);
        moveTo(partition, held.oldest());
        fingerprints.put(partition, UNKNOWN);
      } else if (next < held.oldest()) {
        missing.add("partition %d offsets %d to %d".formatted(partition, next, held.oldest() - 1));
      }
    }
    if (!missing.isEmpty()) {
      int named = Math.min(missing.size(), MOST_RANGES_NAMED);
      throw refusal(
          stream,
          "topic %s has lost messages to retention before they were stored: %s%s"
              .formatted(
                  topic.name(),
                  String.join(", ", missing.subList(0, named)),
                  named < missing.size()
                      ? " and " + (missing.size() - named) + " more partitions"
                      : ""));
    }
  }

  void checkSameTopic(String stream, TopicState topic) throws Refusal {
    if (!topicId.equals(topic.id())) {
      throw refusal(
          stream,
          "topic %s was recreated: the table's offsets belong to topic id %s, and it now has id %s"
              .formatted(topic.name(), topicId, topic.id()));
    }
  }

  private Refusal refusal(String stream, String what) {
    return Refusal.incompatible(
        "%s. To go on from the oldest message that Kafka still has, set stream.%s.%s=%d."
            .formatted(what, stream, KafkaSettings.REREAD.key(), reread + 1));
  }

  /** Whether it came from the table, rather than from the start of the topic. */
  boolean isStored() {
    return stored;
  }

  /** The offset of the next message. A partition that was added since starts at 0. */
  long offset(int partition) {
    return offsets.getOrDefault(partition, 0L);
  }

  void moveTo(int partition, long offset) {
    offsets.put(partition, offset);
  }

  /** The partitions that {@link #resume} found truncated, and moved to their oldest message. */
  List<Integer> truncated() {
    return truncated;
  }

  void noteLastRead(Message message) {
    fingerprints.put(message.partition(), fingerprint(message));
  }

  /** The offset of the last message read, if that is known and Kafka should still have it. */
  OptionalLong lastRead(int partition, TopicState topic) {
    long fingerprint = fingerprints.getOrDefault(partition, UNKNOWN);
    long before = offset(partition) - 1;
    long last = before - Integer.toUnsignedLong((int) (before - (fingerprint >> Integer.SIZE)));
    return fingerprint == UNKNOWN
            || fingerprint == DIFFERS
            || last < topic.partitions().get(partition).oldest()
        ? OptionalLong.empty()
        : OptionalLong.of(last);
  }

  boolean isLastRead(Message message) {
    return fingerprint(message) == fingerprints.getOrDefault(message.partition(), UNKNOWN);
  }

  /** Records that Kafka no longer has the last message read, for the next {@link #resume}. */
  void markTruncated(int partition) {
    fingerprints.put(partition, DIFFERS);
  }

  private static long fingerprint(Message message) {
    return message.offset() << Integer.SIZE | Integer.toUnsignedLong(message.checksum());
  }

  /** Whether every message that the topic held has been read. */
  boolean reached(TopicState topic) {
    return IntStream.range(0, topic.partitions().size())
        .allMatch(partition -> offset(partition) >= topic.partitions().get(partition).end());
  }

  /** Whether some partition ends before the offset that was reached in it. */
  boolean isBeyond(TopicState topic) {
    return IntStream.range(0, topic.partitions().size())
        .anyMatch(partition -> offset(partition) > topic.partitions().get(partition).end());
  }

  /** Whether the topic's messages have been read, and no newer one. */
  boolean isAtEndOf(TopicState topic) {
    return IntStream.range(0, topic.partitions().size())
        .allMatch(partition -> offset(partition) == topic.partitions().get(partition).end());
  }

  Map<String, Long> toProgress() {
    Map<String, Long> progress = new HashMap<>();
    progress.put(TOPIC_HIGH, topicId.getMostSignificantBits());
    progress.put(TOPIC_LOW, topicId.getLeastSignificantBits());
    progress.put(REREAD, reread);
    offsets.forEach((partition, offset) -> progress.put(OFFSET + partition, offset));
    fingerprints.forEach((partition, value) -> progress.put(FINGERPRINT + partition, value));
    return progress;
  }
}
