package io.voltlake.sink.kafka;

import io.voltlake.sink.commit.Refusal;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.Uuid;

/**
 * What Kafka held of a topic when it was asked.
 *
 * @param compacted whether Kafka says that it keeps only the last message of each key
 */
public record TopicState(String name, Uuid id, List<Range> partitions, boolean compacted) {
  public TopicState(String name, Uuid id, List<Range> partitions) {
    this(name, id, partitions, false);
  }

  /** Why the topic must not be read, if so. */
  Optional<String> problem() {
    return compacted
        ? Optional.of(
            "topic %s is compacted, which loses rows, since the exporter gives many rows the same key. Set the topic's cleanup.policy to delete."
                .formatted(name))
        : Optional.empty();
  }

  void requireReadable() throws Refusal {
    if (problem().isPresent()) {
      throw Refusal.incompatible(problem().get());
    }
  }

  /** The offset of a partition's oldest message, and the one that its next message will get. */
  public record Range(long oldest, long end) {}
}
