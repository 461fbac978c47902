package io.voltlake.sink.kafka;

import io.voltlake.sink.commit.Refusal;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies the tables' offsets to a consumer group, for lag tools. Nothing ever reads them back. */
final class GroupOffsets {
  private static final Logger LOG = LoggerFactory.getLogger(GroupOffsets.class);
  private static final long INTERVAL_MILLIS = 500;
  private static final long LAST_WAIT_MILLIS = 2000;

  /** Kafka forgets the offsets of a group without members, unless they are written again. */
  private static final long REFRESH_MILLIS = 60_000;

  private final Brokers brokers;
  private final String group;
  private CompletableFuture<Boolean> last = CompletableFuture.completedFuture(true);
  private Map<TopicPartition, OffsetAndMetadata> sent = Map.of();
  private long lookAt = Long.MIN_VALUE;
  private long refreshAt = Long.MIN_VALUE;

  GroupOffsets(Brokers brokers, String group) {
    this.brokers = brokers;
    this.group = group;
  }

  void step(Feeds feeds, long now) {
    if (now >= lookAt && last.isDone()) {
      lookAt = now + INTERVAL_MILLIS;
      send(feeds.committed(), now);
    }
  }

  /** Copies the last offsets, if Kafka answers soon. */
  void finish(Feeds feeds) {
    awaitLast();
    send(feeds.committed(), Feeds.now());
    awaitLast();
  }

  private void awaitLast() {
    last.completeOnTimeout(false, LAST_WAIT_MILLIS, TimeUnit.MILLISECONDS).join();
  }

  private void send(Map<TopicPartition, OffsetAndMetadata> offsets, long now) {
    boolean worked = last.join();
    if (offsets.isEmpty() || (worked && offsets.equals(sent) && now < refreshAt)) {
      return;
    }
    sent = offsets;
    refreshAt = now + REFRESH_MILLIS;
    last =
        brokers
            .setGroupOffsets(group, offsets)
            .handle(
                (done, failure) -> {
                  if (failure != null && worked) {
                    LOG.warn(
                        "{} Rows are still stored; only lag tools are misled.",
                        Refusal.of(failure).getMessage());
                  }
                  return failure == null;
                });
  }
}
