package io.voltlake.sink.kafka;

import java.util.List;
import org.apache.kafka.common.Uuid;

/** What Kafka held of a topic when it was asked. */
public record TopicState(String name, Uuid id, List<Range> partitions) {
  /** The offset of a partition's oldest message, and the one that its next message will get. */
  public record Range(long oldest, long end) {}
}
