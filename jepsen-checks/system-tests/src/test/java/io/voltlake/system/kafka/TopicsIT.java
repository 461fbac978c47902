package io.voltlake.system.kafka;

import static io.voltlake.system.kafka.Site.eventually;
import static io.voltlake.system.kafka.Site.range;
import static io.voltlake.system.kafka.Site.row;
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
  void goesOnFromTheTablesOffsetsAndFindsNewTopicsAndPartitions(Site site) throws Exception {
    site.create(1, "orders");
    site.send("orders", 0, 1, 1);
    site.daemon.start();
    site.awaitIds("orders", range(1, 1));
    assertThat(DeltaTable.open(site.lake.resolve("orders")).txn("voltlake.progress.kafka.offset.0"))
        .contains(1L);
    site.send("orders", 0, 2, 5);
    site.awaitMirrored(site.group, "orders", 5);

    site.daemon.kill();
    site.send("orders", 0, 3, 8);
    TopicPartition first = new TopicPartition(site.topic("orders"), 0);
    site.admin
        .alterConsumerGroupOffsets(site.group, Map.of(first, new OffsetAndMetadata(11)))
        .all()
        .get();
    site.daemon.start();
    site.awaitIds("orders", range(1, 8));

    site.grow("orders", 2);
    site.send("orders", 1, 9, 12);
    site.create(2, "trades");
    site.send("trades", 1, 1, 3);
    site.awaitIds("orders", range(1, 12));
    site.awaitIds("trades", range(1, 3));
    site.awaitMirrored(site.group, "orders", 15);
  }

  @Test
  void haltsAtARecreatedTopicOrLostOffsetsUntilToldToReread(Site site) throws Exception {
    site.create(2, "recreated", "trimmed", "overtaken", "sound");
    for (String stream : List.of("recreated", "trimmed", "overtaken", "sound")) {
      site.send(stream, 1, 1, 5);
    }
    site.daemon.start();
    site.awaitIds("recreated", range(1, 5));
    site.awaitIds("trimmed", range(1, 5));
    site.awaitIds("overtaken", range(1, 5));

    site.daemon.process().pause();
    site.sendAndLose("overtaken", 6);
    site.daemon.process().resume();
    site.awaitFault("topic " + site.topic("overtaken") + " has lost messages to retention");

    site.recreate("recreated", 1);
    site.send("recreated", 0, 4, 20);
    site.awaitFault("topic " + site.topic("recreated") + " was recreated");

    site.daemon.kill();
    site.send("trimmed", 1, 6, 10);
    TopicPartition trimmed = new TopicPartition(site.topic("trimmed"), 1);
    site.admin.deleteRecords(Map.of(trimmed, RecordsToDelete.beforeOffset(8))).all().get();
    site.daemon.start();
    site.awaitFault("partition 1 offsets 5 to 7");
    site.awaitFault("set stream.recreated.kafka.reread=1");
    site.send("sound", 0, 6, 9);
    site.awaitIds("sound", range(1, 9));
    assertThat(site.longs("trimmed", "id")).isEqualTo(range(1, 5));
    assertThat(site.longs("overtaken", "id")).doesNotContain(8L);

    site.daemon.process().terminate();
    site.daemon.set("stream.recreated.kafka.reread", "1").set("stream.trimmed.kafka.reread", "1");
    site.daemon.set("kafka.gap.delay", "500ms").start();
    site.awaitIds("recreated", range(1, 20));
    site.awaitIds("trimmed", List.of(1L, 2L, 3L, 4L, 5L, 9L, 10L));
    eventually()
        .alias("the lost rows are recorded as a gap")
        .until(
            () ->
                DeltaTable.open(site.lake.resolve("trimmed")).txn("voltlake.complete").isPresent());
  }

  @Test
  void logsInWithSaslOverTlsAndNeverLogsThePassword(Site site) throws Exception {
    site.create(1, "orders");
    site.send("orders", 0, 1, 3);
    site.daemon.set(site.broker.login("wrong-horse")).start();
    site.awaitFault("Invalid username or password");
    assertThat(site.daemon.status().orElseThrow().toString()).doesNotContain("-horse");

    site.daemon.process().terminate();
    site.daemon.set(site.broker.login(SecuredBroker.PASSWORD)).start();
    site.awaitIds("orders", range(1, 3));
    assertThat(site.daemon.process().log()).content().doesNotContain("-horse");
  }

  @Test
  void drainsBacklogsLargerThanItsHeapFromManyTopics(Site site) throws Exception {
    String[] streams =
        IntStream.range(0, 30).mapToObj(stream -> "s" + stream).toArray(String[]::new);
    String note = "x".repeat(20_000);
    site.create(4, streams);
    List<Future<?>> sent = new ArrayList<>();
    for (String stream : streams) {
      range(1, 600).forEach(id -> sent.add(site.send(stream, (int) (id % 4), null, row(id, note))));
    }
    for (Future<?> each : sent) {
      each.get();
    }

    site.daemon.set("batch.max.delay", "5s").start();
    for (String stream : streams) {
      site.awaitMirrored(site.group, stream, 600);
      site.awaitIds(stream, range(1, 600));
    }
    site.admin.deleteTopics(Stream.of(streams).map(site::topic).toList()).all().get();
  }
}
