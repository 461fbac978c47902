package io.voltlake.check.kafka;

import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.Host;
import io.voltlake.check.cluster.Ports;
import io.voltlake.check.cluster.Waiting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A real Kafka broker in KRaft mode. Topics that a producer creates get three partitions. */
public final class KafkaBroker implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofMinutes(4);

  private final String bootstrap;
  private final Path configuration;
  private final Path log;
  private volatile Child process;

  private KafkaBroker(String bootstrap, Path configuration, Path log) {
    this.bootstrap = bootstrap;
    this.configuration = configuration;
    this.log = log;
    this.process = launch();
  }

  /** Fetches the broker's jars now, for a caller that is about to leave the network. */
  public static void fetch() {
    KafkaProgram.BROKER.jars();
  }

  public static KafkaBroker start(Path directory) {
    return start(directory, Host.LOOPBACK.address());
  }

  public static KafkaBroker start(Path directory, String address) {
    return start(directory, address, settings -> {});
  }

  /** Starts a broker with no data on an address of this host, and returns when it serves. */
  public static KafkaBroker start(Path directory, String address, Consumer<Properties> adjust) {
    String bootstrap = address + ":" + Ports.free();
    String controller = address + ":" + Ports.free();
    Path configuration =
        KafkaProgram.BROKER.configure(
            directory,
            settings -> {
              settings.setProperty(
                  "listeners", "PLAINTEXT://" + bootstrap + ",CONTROLLER://" + controller);
              settings.setProperty("controller.quorum.voters", "1@" + controller);
              settings.setProperty(
                  "log.dirs", directory.toAbsolutePath().resolve("data").toString());
              adjust.accept(settings);
            });
    Path log = directory.resolve("kafka.log");
    List<String> format = KafkaProgram.BROKER.command("kafka.tools.StorageTool");
    format.addAll(
        List.of("format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + configuration));
    try (Child tool = Child.start("Kafka's storage tool", log, format)) {
      tool.awaitSuccess(START_LIMIT);
    }
    return new KafkaBroker(bootstrap, configuration, log);
  }

  private Child launch() {
    List<String> command = KafkaProgram.BROKER.command("kafka.Kafka");
    command.add(configuration.toString());
    Child broker = Child.start("Kafka", log, command);
    try {
      broker.awaitLine("Kafka Server started", START_LIMIT);
      return broker;
    } catch (ClusterException e) {
      broker.kill();
      throw e;
    }
  }

  /** {@code host:port} for clients. */
  public String bootstrap() {
    return bootstrap;
  }

  /** The current or last process: its output, and signals. */
  public Child process() {
    return process;
  }

  /** kill -9. */
  public void kill() {
    process.kill();
  }

  /** Kills the broker if it runs, and starts it again on the same ports and data. */
  public void restart() {
    kill();
    process = launch();
  }

  /** A new client, which the caller closes. */
  public Admin admin() {
    return Admin.create(Map.of("bootstrap.servers", bootstrap));
  }

  /** A new client, which the caller closes. */
  public KafkaProducer<byte[], byte[]> producer() {
    return new KafkaProducer<>(
        Map.of("bootstrap.servers", bootstrap, "batch.size", 1 << 17),
        new ByteArraySerializer(),
        new ByteArraySerializer());
  }

  public void createTopic(String name, int partitions) {
    try (Admin admin = admin()) {
      admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1))).all().get();
    } catch (ExecutionException e) {
      throw new ClusterException("cannot create topic " + name + ": " + e.getCause(), e);
    } catch (InterruptedException e) {
      throw Waiting.interrupted(e);
    }
  }

  @Override
  public void close() {
    kill();
  }
}
