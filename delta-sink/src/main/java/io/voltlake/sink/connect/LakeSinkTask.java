package io.voltlake.sink.connect;

import static java.util.Objects.requireNonNull;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.kafka.Brokers;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One task of the connector. Each rebalance ends its {@link Assignment} and begins another. */
public final class LakeSinkTask extends SinkTask {
  private static final Logger LOG = LoggerFactory.getLogger(LakeSinkTask.class);
  private static final long RETRY_MILLIS = 5000;

  private Set<TopicPartition> assigned = Set.of();
  private Settings settings = new Settings(Map.of());
  private @Nullable Brokers brokers;
  private @Nullable Assignment assignment;

  @Override
  public String version() {
    return LakeSinkConnector.release();
  }

  @Override
  public void start(Map<String, String> configuration) {
    settings = ConnectorSettings.of(configuration);
    brokers = new Brokers(settings);
  }

  @Override
  public void open(Collection<TopicPartition> added) {
    endAssignment();
    assigned = Set.copyOf(context.assignment());
    requireWholeTopics(assigned);
    // Connect would start at the group's offsets, so pause until the tables' own are known.
    context.pause(assigned.toArray(TopicPartition[]::new));
    context.timeout(1);
  }

  /** The last partitions may be missing for a while: a consumer is slow to learn of new ones. */
  private static void requireWholeTopics(Set<TopicPartition> assigned) {
    for (TopicPartition partition : assigned) {
      if (partition.partition() > 0
          && !assigned.contains(new TopicPartition(partition.topic(), partition.partition() - 1))) {
        throw new ConnectException(
            "topic %s is split between tasks, which would fence each other. Set %s to %s."
                .formatted(
                    partition.topic(),
                    ConnectorSettings.ASSIGNOR,
                    WholeTopicAssignor.class.getName()));
      }
    }
  }

  @Override
  public void put(Collection<SinkRecord> records) {
    try {
      if (assignment == null && !assigned.isEmpty()) {
        assignment = new Assignment(settings, requireNonNull(brokers), context, assigned);
      }
    } catch (IOException e) {
      // Connect never restarts a failed task, so a store that is down must not fail it.
      LOG.warn("waiting for the lake: {}", e.getMessage());
      context.timeout(RETRY_MILLIS);
    }
    if (assignment != null) {
      assignment.put(records);
    }
  }

  /** Reports the tables' offsets to the group. They are only a copy, for lag tools. */
  @Override
  public Map<TopicPartition, OffsetAndMetadata> preCommit(
      Map<TopicPartition, OffsetAndMetadata> consumed) {
    if (assignment == null) {
      return Map.of();
    }
    Map<TopicPartition, OffsetAndMetadata> committed = assignment.committed();
    committed.keySet().retainAll(consumed.keySet());
    return committed;
  }

  @Override
  public void close(Collection<TopicPartition> revoked) {
    endAssignment();
  }

  @Override
  public void stop() {
    endAssignment();
    if (brokers != null) {
      brokers.close();
    }
  }

  private void endAssignment() {
    Assignment ended = assignment;
    assignment = null;
    assigned = Set.of();
    if (ended != null) {
      ended.close();
    }
  }
}
