package io.voltlake.system.kafka;

import static io.voltlake.system.Site.patiently;
import static io.voltlake.system.kafka.Topics.range;
import static io.voltlake.system.kafka.Topics.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.table.DeltaTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What the daemon does as topics come, grow, shrink and go. */
@ExtendWith(SharedBroker.class)
class TopicsIT {
  @Test
  void goesOnFromTheTablesOffsetsAndFindsNewTopicsAndPartitions(Topics topics) throws Exception {
    topics.create(1, "orders");
    topics.send("orders", 0, 1, 1);
    topics.daemon.start();
    topics.awaitIds("orders", range(1, 1));
    assertThat(
            DeltaTable.open(topics.lake.resolve("orders")).txn("voltlake.progress.kafka.offset.0"))
        .contains(1L);
    topics.send("orders", 0, 2, 5);
    topics.awaitMirrored(topics.group, "orders", 5);

    topics.daemon.kill();
    topics.send("orders", 0, 3, 8);
    TopicPartition first = new TopicPartition(topics.topic("orders"), 0);
    topics
        .admin
        .alterConsumerGroupOffsets(topics.group, Map.of(first, new OffsetAndMetadata(11)))
        .all()
        .get();
    topics.daemon.start();
    topics.awaitIds("orders", range(1, 8));

    topics.grow("orders", 2);
    topics.send("orders", 1, 9, 12);
    topics.create(2, "trades");
    topics.send("trades", 1, 1, 3);
    topics.awaitIds("orders", range(1, 12));
    topics.awaitIds("trades", range(1, 3));
    topics.awaitMirrored(topics.group, "orders", 15);
  }

  @Test
  void haltsAtARecreatedTopicOrLostOffsetsUntilToldToReread(Topics topics) throws Exception {
    topics.create(2, "recreated", "trimmed", "overtaken", "sound");
    for (String stream : List.of("recreated", "trimmed", "overtaken", "sound")) {
      topics.send(stream, 1, 1, 5);
    }
    topics.daemon.start();
    topics.awaitIds("recreated", range(1, 5));
    topics.awaitIds("trimmed", range(1, 5));
    topics.awaitIds("overtaken", range(1, 5));

    topics.daemon.process().pause();
    topics.sendAndLose("overtaken", 6);
    topics.daemon.process().resume();
    topics.awaitFault("topic " + topics.topic("overtaken") + " has lost messages to retention");

    topics.recreate("recreated", 1);
    topics.send("recreated", 0, 4, 20);
    topics.awaitFault("topic " + topics.topic("recreated") + " was recreated");

    topics.daemon.kill();
    topics.send("trimmed", 1, 6, 10);
    TopicPartition trimmed = new TopicPartition(topics.topic("trimmed"), 1);
    topics.admin.deleteRecords(Map.of(trimmed, RecordsToDelete.beforeOffset(8))).all().get();
    topics.daemon.start();
    topics.awaitFault("partition 1 offsets 5 to 7");
    topics.awaitFault("set stream.recreated.kafka.reread=1");
    topics.send("sound", 0, 6, 9);
    topics.awaitIds("sound", range(1, 9));
    assertThat(topics.site.longs("trimmed", "id")).isEqualTo(range(1, 5));
    assertThat(topics.site.longs("overtaken", "id")).doesNotContain(8L);

    topics.daemon.process().terminate();
    topics.daemon.set("stream.recreated.kafka.reread", "1").set("stream.trimmed.kafka.reread", "1");
    topics.daemon.set("kafka.gap.delay", "500ms").start();
    topics.awaitIds("recreated", range(1, 20));
    topics.awaitIds("trimmed", List.of(1L, 2L, 3L, 4L, 5L, 9L, 10L));
    patiently()
        .alias("the lost rows are recorded as a gap")
        .until(
            () ->
                DeltaTable.open(topics.lake.resolve("trimmed"))
                    .txn("voltlake.complete")
                    .isPresent());
  }

  @Test
  void logsInWithSaslOverTlsAndNeverLogsThePassword(Topics topics) throws Exception {
    topics.create(1, "orders");
    topics.send("orders", 0, 1, 3);
    topics.daemon.set(topics.broker.login("wrong-horse")).start();
    topics.awaitFault("Invalid username or password");
    assertThat(topics.daemon.status().orElseThrow().toString()).doesNotContain("-horse");

    topics.daemon.process().terminate();
    topics.daemon.set(topics.broker.login(SecuredBroker.PASSWORD)).start();
    topics.awaitIds("orders", range(1, 3));
    assertThat(topics.daemon.process().log()).content().doesNotContain("-horse");
  }

  @Test
  void drainsBacklogsLargerThanItsHeapFromManyTopics(Topics topics) throws Exception {
    String[] streams =
        IntStream.range(0, 30).mapToObj(stream -> "s" + stream).toArray(String[]::new);
    String note = "x".repeat(20_000);
    topics.create(4, streams);
    List<Future<?>> sent = new ArrayList<>();
    for (String stream : streams) {
      range(1, 600)
          .forEach(id -> sent.add(topics.send(stream, (int) (id % 4), null, row(id, note))));
    }
    for (Future<?> each : sent) {
      each.get();
    }

    topics.daemon.set("batch.max.delay", "5s").start();
    for (String stream : streams) {
      topics.awaitMirrored(topics.group, stream, 600);
      topics.awaitIds(stream, range(1, 600));
    }
    topics.admin.deleteTopics(Stream.of(streams).map(topics::topic).toList()).all().get();
  }
}
