package io.voltlake.system.kafka;

import static io.voltlake.system.Site.patiently;
import static io.voltlake.system.kafka.Topics.range;
import static io.voltlake.system.kafka.Topics.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.table.DeltaTable;
import io.voltlake.system.Finished;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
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
    topics.awaitGroupOffsets(topics.group, "orders", 5);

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
    topics.awaitGroupOffsets(topics.group, "orders", 15);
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
  void storesEveryRowOnceWhenTheBrokerLosesItsTail(Topics running, Topics stopped)
      throws Exception {
    List<Callable<?>> tails = new ArrayList<>();
    for (Topics topics : List.of(running, stopped)) {
      topics.create(1, "regrown", "shorter");
      for (String stream : List.of("regrown", "shorter")) {
        topics.send(stream, 0, 1, 60);
        tails.add(topics.tailFromHere(stream));
        topics.send(stream, 0, 61, 100);
      }
      topics.daemon.launch();
    }
    for (Topics topics : List.of(running, stopped)) {
      topics.awaitIds("regrown", range(1, 100));
      topics.awaitIds("shorter", range(1, 100));
    }

    stopped.daemon.kill();
    running.daemon.process().pause();
    running.crashBroker(tails.toArray(Callable[]::new));
    stopped.replaceProducer();
    for (Topics topics : List.of(running, stopped)) {
      topics.send("regrown", 0, 101, 200);
      topics.send("shorter", 0, 101, 110);
    }
    running.daemon.process().resume();
    stopped.daemon.start();

    for (Topics topics : List.of(running, stopped)) {
      topics.awaitIds("regrown", range(1, 200));
      topics.awaitIds("shorter", range(1, 110));
      assertThat(topics.daemon.process().output())
          .contains(topics.topic("regrown") + " was truncated");
    }
  }

  @Test
  void storesMoreThanItsHeapOfPackedRowsAndNamesAvroAndCompaction(Topics topics) throws Exception {
    topics.create(1, "avro", "packed");
    topics.writeDdl("CREATE STREAM compacted (id BIGINT NOT NULL, note VARCHAR(9));\n");
    NewTopic compacted =
        new NewTopic(topics.topic("compacted"), 1, (short) 1)
            .configs(Map.of("cleanup.policy", "compact"));
    topics.admin.createTopics(List.of(compacted)).all().get();
    topics.send("compacted", 0, new byte[1], row(1, "")).get();
    topics.send("avro", 0, null, new byte[] {0, 0, 0, 0, 7, 2, 4}).get();
    Map<String, Object> packing =
        Map.of(
            "bootstrap.servers",
            topics.broker.kafka.bootstrap(),
            "compression.type",
            "zstd",
            "linger.ms",
            0);
    try (var producer =
        new KafkaProducer<>(packing, new ByteArraySerializer(), new ByteArraySerializer())) {
      // Line ends after a row are not stored, so the table stays small.
      byte[] padded = Arrays.copyOf(row(1, ""), 1_000_000);
      Arrays.fill(padded, row(1, "").length, padded.length, (byte) '\n');
      for (int copy = 0; copy < 600; copy++) {
        producer.send(new ProducerRecord<>(topics.topic("packed"), padded)).get();
      }
    }
    topics.send("packed", 0, 2, 2);
    topics.daemon.launch();

    Finished validation =
        Finished.voltlake(
                "validate",
                "--set=lake.uri=" + topics.lake,
                "--set=schema.ddl=" + topics.ddl,
                "--set=kafka.bootstrap.servers=" + topics.broker.kafka.bootstrap(),
                "--set=kafka.topic.prefix=" + topics.prefix)
            .exiting(2);

    assertThat(validation.err())
        .contains("AVRO: the message is Avro", "COMPACTED is compacted")
        .doesNotContain("PACKED");
    topics.awaitFault("the message is Avro");
    topics.awaitFault("COMPACTED is compacted");
    topics.awaitIds("packed", range(1, 2));
    topics.awaitGroupOffsets(topics.group, "packed", 601);
    assertThat(
            topics.groupOffsets(topics.group, "avro")
                + topics.groupOffsets(topics.group, "compacted"))
        .isZero();
    assertThat(topics.daemon.process().output()).doesNotContain("OutOfMemory", "Deserializers");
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
      topics.awaitGroupOffsets(topics.group, stream, 600);
      topics.awaitIds(stream, range(1, 600));
    }
    topics.admin.deleteTopics(Stream.of(streams).map(topics::topic).toList()).all().get();
  }
}
