package io.voltlake.sink.kafka;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.kafka.TopicState.Range;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;

/**
 * A place in a topic, as a table stores it. Every batch carries a whole bookmark, so whichever
 * commit comes last leaves one that is true.
 */
final class Bookmark {
  private static final String TOPIC_HIGH = "kafka.topic.high";
  private static final String TOPIC_LOW = "kafka.topic.low";
  private static final String REREAD = "kafka.reread";
  private static final String OFFSET = "kafka.offset.";
  private static final int MOST_RANGES_NAMED = 20;

  private final Uuid topicId;
  private final long reread;
  private final boolean stored;
  private final Map<Integer, Long> offsets = new TreeMap<>();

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
    Bookmark stored = parse(progress);
    if (stored.isStored() && reread <= stored.reread) {
      stored.check(stream, topic);
      return stored;
    }
    Bookmark oldest = new Bookmark(topic.id(), reread, false);
    // A table cannot forget a name, and a recreated topic may have fewer partitions.
    stored.offsets.keySet().forEach(partition -> oldest.moveTo(partition, 0));
    for (int partition = 0; partition < topic.partitions().size(); partition++) {
      oldest.moveTo(partition, topic.partitions().get(partition).oldest());
    }
    return oldest;
  }

  private static Bookmark parse(Map<String, Long> progress) {
    Uuid id = new Uuid(progress.getOrDefault(TOPIC_HIGH, 0L), progress.getOrDefault(TOPIC_LOW, 0L));
    Bookmark bookmark =
        new Bookmark(id, progress.getOrDefault(REREAD, 0L), progress.containsKey(TOPIC_HIGH));
    progress.forEach(
        (name, offset) -> {
          if (name.startsWith(OFFSET)) {
            bookmark.moveTo(Integer.parseInt(name.substring(OFFSET.length())), offset);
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
      if (next > held.end()) {
        throw refusal(
            stream,
            "topic %s was truncated: the table has read partition %d up to offset %d, but it ends at %d"
                .formatted(topic.name(), partition, next, held.end()));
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

  /** Whether every message that the topic held has been read. */
  boolean reached(TopicState topic) {
    return IntStream.range(0, topic.partitions().size())
        .allMatch(partition -> offset(partition) >= topic.partitions().get(partition).end());
  }

  /** Whether those messages have been read, and no newer one. */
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
    return progress;
  }
}
