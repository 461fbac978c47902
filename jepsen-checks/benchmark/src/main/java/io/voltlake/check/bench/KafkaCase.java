package io.voltlake.check.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.kafka.KafkaBroker;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.TableLocation;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** One topic into Delta, from launch to the last commit: Voltlake, then Spark. */
final class KafkaCase extends BenchCase {
  private static final String TOPIC = "voltdbexportEVENTS";
  private static final String PREPARED = "prepared";
  private static final long MESSAGES = 5_000_000;
  private static final int KAFKA_PARTITIONS = 4;
  private static final int VOLT_PARTITIONS = 2;
  private static final int FAILOVERS = 5;
  private static final long REPEATS_PER_FAILOVER = 2000;
  private static final Duration LIMIT = Duration.ofMinutes(30);

  KafkaCase() {
    super("kafka", Target.atLeast("ratio", 5), Target.atMost("memory_ratio", 0.25));
  }

  @Override
  Figures run(Trial trial) throws IOException, InterruptedException {
    try (Child build = SparkJob.start(trial, "KafkaToDelta", "--build")) {
      build.awaitSuccess(LIMIT);
    }
    long events = trial.count(MESSAGES);
    Figures figures = new Figures();
    try (KafkaBroker broker = KafkaBroker.start(trial.directory().resolve("kafka"))) {
      long repeats = produce(broker, events, trial.count(REPEATS_PER_FAILOVER));
      flush(trial.directory().resolve("kafka"));
      measureVoltlake("voltlake", trial, broker, events, figures);
      Path table = trial.directory().resolve("spark");
      measureSpark(trial, broker, table, figures);
      figures.put("spark.rows_per_s", events / figures.get("spark.elapsed_s"));
      ExactlyOnce.require(TableLocation.of(table), events, repeats);
      if (prepare(trial)) {
        measureVoltlake(PREPARED, trial.side(PREPARED), broker, events, figures);
        figures.ratio("prepared.ratio", "prepared.rows_per_s", "spark.rows_per_s");
      }
    }
    return figures
        .ratio("ratio", "voltlake.rows_per_s", "spark.rows_per_s")
        .ratio("memory_ratio", "voltlake.peak_mb", "spark.peak_mb");
  }

  /** Some stretches are sent twice, as after a node's failure. Returns how many rows those have. */
  @SuppressWarnings("FutureReturnValueIgnored") // A failed message shows as a missing row.
  private static long produce(KafkaBroker broker, long events, long repeated) {
    broker.createTopic(TOPIC, KAFKA_PARTITIONS);
    long firstMillis = System.currentTimeMillis() - events / 100;
    long repeats = 0;
    try (KafkaProducer<byte[], byte[]> producer = broker.producer()) {
      for (int stretch = 0; stretch < FAILOVERS; stretch++) {
        long start = events * stretch / FAILOVERS;
        long from = Math.max(0, start - repeated);
        repeats += start - from;
        for (long id = from; id < events * (stretch + 1) / FAILOVERS; id++) {
          long micros = (firstMillis + id / 100) * 1000;
          String csv =
              new Event(id).toCsv((int) (id % VOLT_PARTITIONS), id / VOLT_PARTITIONS + 1, micros);
          byte[] key = Long.toString(id).getBytes(UTF_8);
          producer.send(new ProducerRecord<>(TOPIC, key, csv.getBytes(UTF_8)));
        }
      }
    }
    return repeats;
  }

  /** Otherwise the kernel writes the topic out during whichever side goes first. */
  private static void flush(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path segment : files.filter(file -> file.toString().endsWith(".log")).toList()) {
        try (FileChannel channel = FileChannel.open(segment)) {
          channel.force(true);
        }
      }
    }
  }

  /** False where the class archive cannot be made, as in a path with a space. */
  private static boolean prepare(Trial trial) {
    ProcessBuilder command = Installation.command("voltlake", List.of("prepare"));
    try (Child child = Child.start("prepare", trial.directory().resolve("prepare.log"), command)) {
      child.awaitSuccess(LIMIT);
      return true;
    } catch (ClusterException refused) {
      return false;
    }
  }

  private static void measureVoltlake(
      String side, Trial trial, KafkaBroker broker, long events, Figures figures)
      throws IOException {
    Path ddl = Files.writeString(trial.directory().resolve("events.sql"), Event.DDL);
    Map<String, String> settings =
        Map.of("kafka.bootstrap.servers", broker.bootstrap(), "schema.ddl", ddl.toString());
    try (BenchLake lake = BenchLake.onDisk(trial).set(settings)) {
      if (side.equals(PREPARED)) {
        lake.daemon().environment(Map.of("JAVA_OPTS", ""));
      }
      LogTail tail = new LogTail(lake.table(Event.STREAM));
      Stopwatch running = Stopwatch.start();
      lake.launch()
          .daemon()
          .process()
          .await(
              "commit every row",
              LIMIT,
              () -> {
                tail.poll();
                return tail.rows() >= events;
              });
      double seconds = running.seconds();
      figures
          .put(side + ".elapsed_s", seconds)
          .put(side + ".rows_per_s", events / seconds)
          .put(side, lake.usage());
      ExactlyOnce.require(lake.table(Event.STREAM), events);
    }
  }

  private static void measureSpark(Trial trial, KafkaBroker broker, Path table, Figures figures)
      throws IOException, InterruptedException {
    Instant launched = Instant.now();
    try (Child job =
        SparkJob.start(
            trial,
            "KafkaToDelta",
            broker.bootstrap(),
            TOPIC,
            table.toString(),
            Event.SPARK_COLUMNS)) {
      figures.put("spark", Usage.untilExit(job));
    }
    // Its shutdown does not count: the time is that of its last log entry.
    long version = DeltaTable.open(table).version();
    Path entry = table.resolve("_delta_log/%020d.json".formatted(version));
    Instant committed = Files.getLastModifiedTime(entry).toInstant();
    figures.put("spark.elapsed_s", Duration.between(launched, committed).toMillis() / 1e3);
  }
}
