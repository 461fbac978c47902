package io.voltlake.sink.kafka;

import static java.util.Objects.requireNonNull;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.kafka.TopicState.Range;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;

/** Questions to Kafka's brokers. None blocks, and each fails with a {@link Refusal}. */
public final class Brokers implements AutoCloseable {
  private static final int TIMEOUT_MILLIS = 15_000;

  private final Admin admin;
  private final String servers;

  public Brokers(Settings settings) {
    this.admin = Clients.admin(settings);
    this.servers = settings.get(KafkaSettings.BOOTSTRAP_SERVERS);
  }

  CompletableFuture<Set<String>> topics() {
    return ask(
        "list topics", admin.listTopics(new ListTopicsOptions().timeoutMs(TIMEOUT_MILLIS)).names());
  }

  public CompletableFuture<TopicState> describe(String topic) {
    DescribeTopicsOptions options = new DescribeTopicsOptions().timeoutMs(TIMEOUT_MILLIS);
    return ask(
            "describe topic " + topic,
            admin.describeTopics(List.of(topic), options).allTopicNames())
        .thenCompose(described -> withOffsets(requireNonNull(described.get(topic))))
        .thenCombine(
            isCompacted(topic),
            (state, compacted) -> new TopicState(topic, state.id(), state.partitions(), compacted));
  }

  /** False also if the account may not ask, since reading a topic does not need that permission. */
  private CompletableFuture<Boolean> isCompacted(String topic) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    DescribeConfigsOptions options = new DescribeConfigsOptions().timeoutMs(TIMEOUT_MILLIS);
    return ask(
            "read the settings of topic " + topic,
            admin.describeConfigs(List.of(resource), options).all())
        .thenApply(
            configs -> requireNonNull(configs.get(resource)).get(TopicConfig.CLEANUP_POLICY_CONFIG))
        .thenApply(
            policy ->
                policy != null
                    && String.valueOf(policy.value()).contains(TopicConfig.CLEANUP_POLICY_COMPACT))
        .exceptionallyCompose(
            failure ->
                Refusal.of(failure).getCause() instanceof AuthorizationException
                    ? CompletableFuture.completedFuture(false)
                    : CompletableFuture.failedFuture(failure));
  }

  CompletableFuture<Void> setGroupOffsets(
      String group, Map<TopicPartition, OffsetAndMetadata> offsets) {
    var options = new AlterConsumerGroupOffsetsOptions().timeoutMs(TIMEOUT_MILLIS);
    return ask(
        "copy offsets to group " + group,
        admin.alterConsumerGroupOffsets(group, offsets, options).all());
  }

  private CompletableFuture<TopicState> withOffsets(TopicDescription topic) {
    List<TopicPartition> partitions =
        IntStream.range(0, topic.partitions().size())
            .mapToObj(partition -> new TopicPartition(topic.name(), partition))
            .toList();
    return offsets(partitions, OffsetSpec.earliest())
        .thenCombine(
            offsets(partitions, OffsetSpec.latest()),
            (oldest, ends) ->
                new TopicState(
                    topic.name(),
                    topic.topicId(),
                    IntStream.range(0, partitions.size())
                        .mapToObj(at -> new Range(oldest.get(at), ends.get(at)))
                        .toList()));
  }

  private CompletableFuture<List<Long>> offsets(List<TopicPartition> partitions, OffsetSpec which) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    partitions.forEach(partition -> request.put(partition, which));
    return ask(
            "list the offsets of topic " + partitions.get(0).topic(),
            admin.listOffsets(request, new ListOffsetsOptions().timeoutMs(TIMEOUT_MILLIS)).all())
        .thenApply(
            found ->
                partitions.stream().map(found::get).map(ListOffsetsResultInfo::offset).toList());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The answer carries both outcomes.
  private <T> CompletableFuture<T> ask(String what, KafkaFuture<T> question) {
    CompletableFuture<T> answer = new CompletableFuture<>();
    question.whenComplete(
        (value, failure) -> {
          if (failure == null) {
            answer.complete(value);
          } else {
            Refusal refusal = unavailable(servers, what, failure);
            // No other cause is attached, since its message can quote a password.
            Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
            answer.completeExceptionally(
                cause instanceof AuthorizationException ? refusal.initCause(cause) : refusal);
          }
        });
    return answer;
  }

  static Refusal unavailable(String servers, String what, Throwable failure) {
    return new Refusal(
        Refusal.Reason.UNAVAILABLE,
        "Kafka at %s: cannot %s (%s). Check the brokers and the kafka.* settings."
            .formatted(servers, what, Clients.explain(failure)));
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
