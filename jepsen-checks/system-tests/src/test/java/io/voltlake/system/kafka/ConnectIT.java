package io.voltlake.system.kafka;

import static io.voltlake.system.Site.patiently;
import static io.voltlake.system.kafka.Topics.range;
import static io.voltlake.system.kafka.Topics.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.kafka.ConnectWorker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The packaged plug-in and the example configuration, on two real distributed workers. */
@ExtendWith(SharedBroker.class)
class ConnectIT {
  private static final String[] STREAMS = {"a", "b", "c", "d"};
  private static final String ASSIGNOR = "consumer.override.partition.assignment.strategy";
  private static final String GROUP = "connect-lake";

  @Test
  void storesEveryRowOnceWhileOneWorkerIsPausedAndAnotherKilled(Topics topics) throws Exception {
    Path plugins = topics.assemblePlugin();
    topics.create(3, STREAMS);
    try (ConnectWorker first =
            ConnectWorker.launch(topics.directory.resolve("first"), topics.broker.kafka, plugins);
        ConnectWorker second =
            ConnectWorker.launch(
                topics.directory.resolve("second"), topics.broker.kafka, plugins)) {
      first.awaitReady();
      second.awaitReady();
      configure(topics, first);
      awaitTopicsShared(topics);
      assertThat(
              first
                  .get("/connectors/lake/status")
                  .body()
                  .path("tasks")
                  .findValuesAsText("worker_id"))
          .containsExactlyInAnyOrder(first.id(), second.id());

      AtomicBoolean loading = new AtomicBoolean(true);
      FutureTask<Long> load = new FutureTask<>(() -> load(topics, loading));
      new Thread(load, "load").start();
      try {
        awaitMoreRows(topics);
        second.process().pause();
        awaitTakeover(topics);
        second.process().resume();
        awaitTopicsShared(topics);
        awaitMoreRows(topics);
        first.process().kill();
        awaitTakeover(topics);
      } finally {
        loading.set(false);
      }
      long rounds = load.get();
      for (String stream : STREAMS) {
        topics.awaitGroupOffsets(GROUP, stream, rounds * 12);
        topics.awaitIds(stream, range(1, rounds * 10));
        assertThat(topics.site.count(stream + "_dead_letters")).isEqualTo(rounds);
        topics.awaitIds(stream + "_mirror", range(1, rounds * 10));
      }
      checkNoSilentReset(topics, second, rounds * 10);
      checkOffsetsComeFromTheTables(topics, second, rounds * 10);
      checkMarkersArePassed(topics, rounds * 10);
      checkATruncatedTopicIsReadAgain(topics, second, rounds * 10 + 1);
    }
  }

  /** The table's offset goes past a last marker, so retention cannot make it look lost. */
  private static void checkMarkersArePassed(Topics topics, long last) throws Exception {
    long end = topics.sendInTransaction("d", last + 1);
    patiently()
        .untilAsserted(
            () ->
                assertThat(topics.site.table("d").txn("voltlake.progress.kafka.offset.0"))
                    .contains(end));
  }

  private static void checkATruncatedTopicIsReadAgain(
      Topics topics, ConnectWorker worker, long last) throws Exception {
    Callable<?> tail = topics.tailFromHere("d");
    topics.send("d", 0, last + 1, last + 40);
    topics.awaitIds("d", range(1, last + 40));

    worker.process().pause();
    topics.crashBroker(tail);
    topics.send("d", 0, last + 41, last + 140);
    worker.process().resume();

    topics.awaitIds("d", range(1, last + 140));
    assertThat(worker.process().output()).contains(topics.topic("d") + " was truncated");
  }

  /** Retention overtakes a running task, whose consumer then skips ahead without a word. */
  private static void checkNoSilentReset(Topics topics, ConnectWorker worker, long last)
      throws Exception {
    assertThat(worker.put("/connectors/lake/pause", Map.of()).code()).isBetween(200, 204);
    patiently()
        .untilAsserted(
            () ->
                assertThat(
                        worker
                            .get("/connectors/lake/status")
                            .body()
                            .path("tasks")
                            .findValuesAsText("state"))
                    .containsExactly("PAUSED", "PAUSED"));
    topics.sendAndLose("c", last + 1);
    assertThat(worker.put("/connectors/lake/resume", Map.of()).code()).isBetween(200, 204);
    worker.process().awaitLine(topics.topic("c") + " has lost messages", Duration.ofMinutes(2));
    assertThat(topics.site.longs("c", "id")).doesNotContain(last + 3);
  }

  /**
   * One topic loses unread messages and another's group offset runs ahead, behind Connect's back.
   */
  private static void checkOffsetsComeFromTheTables(Topics topics, ConnectWorker worker, long last)
      throws Exception {
    assertThat(worker.put("/connectors/lake/stop", Map.of()).code()).isBetween(200, 204);
    patiently().until(() -> owners(topics).isEmpty());
    topics.send("a", 0, last + 1, last + 5);
    topics.send("b", 0, last + 1, last + 5);
    long lost = topics.send("a", 0, null, row(last + 6, "")).get().offset();
    long ahead = topics.send("b", 0, null, row(last + 6, "")).get().offset();
    topics
        .admin
        .deleteRecords(
            Map.of(new TopicPartition(topics.topic("a"), 0), RecordsToDelete.beforeOffset(lost)))
        .all()
        .get();
    topics
        .admin
        .alterConsumerGroupOffsets(
            GROUP, Map.of(new TopicPartition(topics.topic("b"), 0), new OffsetAndMetadata(ahead)))
        .all()
        .get();

    assertThat(worker.put("/connectors/lake/resume", Map.of()).code()).isBetween(200, 204);
    topics.awaitIds("b", range(1, last + 6));
    worker
        .process()
        .awaitLine(
            "partition 0 offsets " + (lost - 5) + " to " + (lost - 1), Duration.ofMinutes(2));
    assertThat(topics.site.count("a")).isEqualTo(last);
  }

  private static void configure(Topics topics, ConnectWorker worker) throws IOException {
    Map<String, String> configuration = topics.connectConfiguration(2, "500ms");
    configuration.putAll(
        Map.of(
            "voltlake.mirror",
            "true",
            "voltlake.view.key",
            "id",
            "voltlake.mirror.interval",
            "2s"));
    Map<String, String> splitting = new HashMap<>(configuration);
    splitting.remove(ASSIGNOR);
    ConnectWorker.Reply refused = worker.put("/connectors/lake/config", splitting);
    assertThat(refused.body().toString()).contains("set " + ASSIGNOR);
    assertThat(refused.code()).isEqualTo(400);

    ConnectWorker.Reply created = worker.put("/connectors/lake/config", configuration);
    assertThat(created.code()).as("%s", created.body()).isEqualTo(201);
  }

  /** Each round sends every stream ten new rows, a repeat and a bad message. Returns the rounds. */
  private static long load(Topics topics, AtomicBoolean loading) throws Exception {
    long rounds = 0;
    while (loading.get()) {
      long first = 10 * rounds++ + 1;
      for (String stream : STREAMS) {
        topics.send(stream, 0, first, first + 3);
        topics.send(stream, 1, first + 3, first + 6);
        topics.send(stream, 2, first + 7, first + 9);
        topics.send(stream, 2, null, "rubbish".getBytes(UTF_8)).get();
      }
    }
    return rounds;
  }

  /** The topics that each member of the consumer group has, by its id. */
  private static Map<String, List<String>> owners(Topics topics) throws Exception {
    Map<String, List<String>> owners = new HashMap<>();
    topics
        .admin
        .describeConsumerGroups(List.of(GROUP))
        .all()
        .get()
        .get(GROUP)
        .members()
        .forEach(
            member ->
                owners.put(
                    member.consumerId(),
                    member.assignment().topicPartitions().stream()
                        .map(TopicPartition::topic)
                        .distinct()
                        .toList()));
    return owners;
  }

  private static void awaitTopicsShared(Topics topics) {
    patiently()
        .ignoreExceptions()
        .untilAsserted(
            () -> assertThat(owners(topics).values()).map(List::size).containsExactly(2, 2));
  }

  /** Every table grows twice, so by more than a commit that was already on its way. */
  private static void awaitTakeover(Topics topics) {
    awaitMoreRows(topics);
    awaitMoreRows(topics);
  }

  private static void awaitMoreRows(Topics topics) {
    Map<String, Long> before =
        Stream.of(STREAMS).collect(Collectors.toMap(stream -> stream, topics.site::count));
    before.forEach((stream, rows) -> patiently().until(() -> topics.site.count(stream) > rows));
  }
}
