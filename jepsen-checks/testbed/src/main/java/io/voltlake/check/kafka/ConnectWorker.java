package io.voltlake.check.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.Host;
import io.voltlake.check.cluster.Ports;
import io.voltlake.check.cluster.Waiting;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A real Kafka Connect worker in distributed mode. Workers on one broker form one cluster. */
public final class ConnectWorker implements AutoCloseable {
  private static final Duration LIMIT = Duration.ofMinutes(4);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final String id;
  private final Child process;

  /** An answer of the worker's REST API. */
  public record Reply(int code, JsonNode body) {}

  private ConnectWorker(String id, Child process) {
    this.id = id;
    this.process = process;
  }

  /**
   * Starts a worker on loopback without waiting for it, so that several can start at once. Workers
   * whose directories have the same parent form one cluster, and see no other's connectors.
   */
  public static ConnectWorker launch(Path directory, KafkaBroker broker, Path pluginPath) {
    String id = Host.LOOPBACK.address() + ":" + Ports.free();
    String cluster =
        "connect-" + Integer.toHexString(Objects.hashCode(directory.toAbsolutePath().getParent()));
    Path configuration =
        KafkaProgram.WORKER.configure(
            directory,
            settings -> {
              settings.setProperty("bootstrap.servers", broker.bootstrap());
              settings.setProperty("listeners", "http://" + id);
              settings.setProperty("plugin.path", pluginPath.toAbsolutePath().toString());
              settings.setProperty("group.id", cluster);
              for (String kind : List.of("config", "offset", "status")) {
                settings.setProperty(kind + ".storage.topic", cluster + "-" + kind);
              }
            });
    List<String> command =
        KafkaProgram.WORKER.command("org.apache.kafka.connect.cli.ConnectDistributed");
    command.add(configuration.toString());
    return new ConnectWorker(
        id, Child.start("a Connect worker", directory.resolve("worker.log"), command));
  }

  /** Waits until the worker has joined its cluster. */
  public ConnectWorker awaitReady() {
    process.await("answer /health", LIMIT, this::isReady);
    return this;
  }

  private boolean isReady() {
    try {
      return get("/health").code() == 200;
    } catch (ClusterException notListening) {
      return false;
    }
  }

  /** The name that a task's status gives this worker. */
  public String id() {
    return id;
  }

  public Child process() {
    return process;
  }

  public Reply get(String path) {
    return send(request(path).GET());
  }

  /** Sends a JSON object, such as a connector's configuration. */
  public Reply put(String path, Map<String, String> body) {
    return send(
        request(path)
            .header("Content-Type", "application/json")
            .PUT(BodyPublishers.ofString(JSON.valueToTree(body).toString())));
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://" + id + path)).timeout(LIMIT);
  }

  private Reply send(HttpRequest.Builder request) {
    try {
      HttpResponse<String> response = HTTP.send(request.build(), BodyHandlers.ofString());
      return new Reply(response.statusCode(), JSON.readTree(response.body()));
    } catch (IOException e) {
      throw new ClusterException("the Connect worker " + id + " does not answer: " + e, e);
    } catch (InterruptedException e) {
      throw Waiting.interrupted(e);
    }
  }

  /** kill -9. */
  @Override
  public void close() {
    process.kill();
  }
}
