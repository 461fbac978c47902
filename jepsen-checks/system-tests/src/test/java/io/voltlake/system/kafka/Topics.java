package io.voltlake.system.kafka;

import static io.voltlake.system.Site.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.cluster.Installation;
import io.voltlake.system.Finished;
import io.voltlake.system.Site;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** One test's own topic prefix, consumer group, DDL, lake and daemon. */
final class Topics implements AutoCloseable {
  private static final AtomicInteger CREATED = new AtomicInteger();
  private static final long EXPORTED_MICROS = 1_790_000_000_000_000L;

  final SecuredBroker broker;
  final String prefix = "site" + CREATED.incrementAndGet() + "-";
  final String group = prefix + "group";
  final Path directory;
  final Path ddl;
  final Path lake;
  final Site site;
  final Admin admin;
  final DaemonProcess daemon;
  private KafkaProducer<byte[], byte[]> producer;

  Topics(SecuredBroker broker) {
    this.broker = broker;
    directory = broker.directory.resolve(prefix);
    ddl = directory.resolve("schema.sql");
    site = new Site(directory);
    lake = site.lake();
    admin = broker.kafka.admin();
    producer = broker.kafka.producer();
    daemon =
        Site.daemonIn(directory, "daemon")
            .set("kafka.bootstrap.servers", broker.kafka.bootstrap())
            .set("kafka.topic.prefix", prefix)
            .set("kafka.group.id", group)
            .set("kafka.discovery.interval", "250ms")
            .set("schema.ddl", ddl.toString())
            .set("batch.max.delay", "100ms");
  }

  void writeDdl(String statements) throws IOException {
    Files.createDirectories(directory);
    Files.writeString(ddl, statements, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  /** Declares streams of an id and a note, and creates their topics. */
  void create(int partitions, String... streams) throws IOException {
    for (String stream : streams) {
      writeDdl("CREATE STREAM " + stream + " (id BIGINT NOT NULL, note VARCHAR(100000));\n");
      broker.kafka.createTopic(topic(stream), partitions);
    }
  }

  String topic(String stream) {
    return prefix + stream.toUpperCase(Locale.ROOT);
  }

  /** Lays out the archive, and returns the folder for a Connect worker's plugin.path. */
  Path assemblePlugin() {
    Path layout = directory.resolve("voltlake");
    String script = Installation.home().resolve("src/archive/assemble.sh").toString();
    Finished.run("sh", script, layout.toString(), "--no-tar").success();
    return layout.resolve("connect");
  }

  /** The example configuration of the Connect plug-in, pointed at these topics and this lake. */
  Map<String, String> connectConfiguration(int tasks, String batchDelay) throws IOException {
    Map<String, String> configuration =
        new ObjectMapper()
            .readValue(
                Installation.home().resolve("examples/connect-sink.json").toFile(),
                new TypeReference<>() {});
    configuration.put("tasks.max", Integer.toString(tasks));
    configuration.put("topics.regex", prefix + ".+");
    configuration.put("voltlake.kafka.topic.prefix", prefix);
    configuration.put("voltlake.kafka.bootstrap.servers", broker.kafka.bootstrap());
    configuration.put("voltlake.lake.uri", lake.toString());
    configuration.put("voltlake.schema.ddl", ddl.toString());
    configuration.put("voltlake.batch.max.delay", batchDelay);
    return configuration;
  }

  /** The exporter's message for a row whose id is also its sequence number. */
  static byte[] row(long id, String note) {
    return "\"%d\",\"%d\",\"%d\",\"0\",\"0\",\"1\",\"%d\",\"%s\""
        .formatted(id, EXPORTED_MICROS + 1000 * id, id, id, note)
        .getBytes(UTF_8);
  }

  static List<Long> range(long first, long last) {
    return LongStream.rangeClosed(first, last).boxed().toList();
  }

  Future<RecordMetadata> send(String stream, int partition, byte[] key, byte[] value) {
    return producer.send(new ProducerRecord<>(topic(stream), partition, key, value));
  }

  /** Sends rows to one partition, and returns when Kafka has them. */
  void send(String stream, int partition, long first, long last) throws Exception {
    List<Future<RecordMetadata>> sent =
        range(first, last).stream()
            .map(id -> send(stream, partition, null, row(id, "note")))
            .toList();
    for (Future<RecordMetadata> each : sent) {
      each.get();
    }
  }

  /** Waits until the table has as many rows as expected, and checks that they are those. */
  void awaitIds(String table, List<Long> expected) {
    patiently()
        .alias(table + " has " + expected.size() + " rows")
        .until(() -> site.count(table) >= expected.size());
    assertThat(site.ids(table)).isEqualTo(expected);
  }

  /** Waits until both the log and {@code /status} give this reason for a hold-up. */
  void awaitFault(String reason) {
    patiently()
        .untilAsserted(
            () -> {
              assertThat(daemon.process().output()).contains(reason);
              assertThat(daemon.status().map(JsonNode::toString).orElse("")).contains(reason);
            });
  }

  void awaitGroupOffsets(String groupId, String stream, long messages) {
    patiently().untilAsserted(() -> assertThat(groupOffsets(groupId, stream)).isEqualTo(messages));
  }

  /** The sum of a consumer group's offsets in a topic. */
  long groupOffsets(String groupId, String stream) throws Exception {
    Map<TopicPartition, OffsetAndMetadata> offsets =
        admin.listConsumerGroupOffsets(groupId).partitionsToOffsetAndMetadata().get();
    return offsets.entrySet().stream()
        .filter(entry -> entry.getKey().topic().equals(topic(stream)))
        .mapToLong(entry -> entry.getValue().offset())
        .sum();
  }

  /**
   * Sends three rows, and lets retention take all but the last. A reader that has been stopped may
   * still get the first, by a fetch that was under way, but never the second.
   */
  void sendAndLose(String stream, long first) throws Exception {
    long kept = 0;
    for (long id = first; id < first + 3; id++) {
      kept = send(stream, 0, null, row(id, "note")).get().offset();
    }
    TopicPartition partition = new TopicPartition(topic(stream), 0);
    admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(kept))).all().get();
  }

  /** Returns what cuts partition 0 back to what it holds now, for {@link #crashBroker}. */
  Callable<?> tailFromHere(String stream) throws IOException {
    Path segment =
        broker.directory.resolve("broker/data/" + topic(stream) + "-0/" + "0".repeat(20) + ".log");
    long size = Files.size(segment);
    return () -> {
      try (FileChannel file = FileChannel.open(segment, StandardOpenOption.WRITE)) {
        return file.truncate(size);
      }
    };
  }

  /** Kills the broker, and starts it again without these tails, as after a loss of power. */
  void crashBroker(Callable<?>... tails) throws Exception {
    broker.kafka.kill();
    for (Callable<?> tail : tails) {
      tail.call();
    }
    broker.kafka.restart();
    replaceProducer();
  }

  /** Sends a row in a transaction, and returns the offset after the transaction's marker. */
  long sendInTransaction(String stream, long id) throws Exception {
    Map<String, Object> settings =
        Map.of("bootstrap.servers", broker.kafka.bootstrap(), "transactional.id", group);
    try (var sender =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      sender.initTransactions();
      sender.beginTransaction();
      Future<RecordMetadata> sent =
          sender.send(new ProducerRecord<>(topic(stream), 0, null, row(id, "")));
      sender.commitTransaction();
      return sent.get().offset() + 2;
    }
  }

  /** Deletes a stream's topic and creates it again, empty. */
  void recreate(String stream, int partitions) throws Exception {
    admin.deleteTopics(List.of(topic(stream))).all().get();
    broker.kafka.createTopic(topic(stream), partitions);
    replaceProducer();
  }

  void grow(String stream, int partitions) throws Exception {
    admin.createPartitions(Map.of(topic(stream), NewPartitions.increaseTo(partitions))).all().get();
    replaceProducer();
  }

  /** A producer remembers a topic's partitions, and its own place in each. */
  void replaceProducer() {
    producer.close();
    producer = broker.kafka.producer();
  }

  @Override
  public void close() {
    daemon.close();
    site.close();
    producer.close(Duration.ZERO);
    admin.close(Duration.ZERO);
  }
}
