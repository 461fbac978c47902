package io.voltlake.check.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A daemon, run as a user runs it: {@code voltlake run}. It has its ports before it starts, and
 * keeps them when it is started again.
 */
public final class DaemonProcess extends Restartable implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofMinutes(3);
  private static final int HTTP_TIMEOUT_MILLIS = 20_000;
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path log;
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final Map<String, String> environment = new LinkedHashMap<>();

  /** An answer of the admin port. */
  public record Reply(int code, String body) {}

  public DaemonProcess(Path log, String lakeUri) {
    this.log = log;
    settings.put("lake.uri", lakeUri);
    settings.put("listen", "127.0.0.1:" + Ports.free());
    settings.put("admin.listen", "127.0.0.1:" + Ports.free());
  }

  /** A setting for the next start. */
  public DaemonProcess set(String key, String value) {
    settings.put(key, value);
    return this;
  }

  public DaemonProcess set(Map<String, String> values) {
    settings.putAll(values);
    return this;
  }

  /** Environment variables for the next start, such as credentials or {@code JAVA_OPTS}. */
  public DaemonProcess environment(Map<String, String> variables) {
    environment.putAll(variables);
    return this;
  }

  /** {@code host:port} for connectors. */
  public String address() {
    return requireNonNull(settings.get("listen"));
  }

  public String adminAddress() {
    return requireNonNull(settings.get("admin.listen"));
  }

  /** Starts the daemon, and returns when it is healthy. */
  public DaemonProcess start() {
    return launch().awaitHealthy();
  }

  /** Starts the daemon without waiting for it. */
  public DaemonProcess launch() {
    if (isAlive()) {
      throw new IllegalStateException("the daemon is already running");
    }
    List<String> arguments = new ArrayList<>(List.of("run"));
    settings.forEach((key, value) -> arguments.addAll(List.of("--set", key + "=" + value)));
    ProcessBuilder builder = Installation.command("voltlake", arguments);
    builder.environment().putAll(environment);
    process = Child.start("the daemon", log, builder);
    return this;
  }

  public DaemonProcess awaitHealthy() {
    process()
        .await(
            "answer /healthz",
            START_LIMIT,
            () -> get("/healthz").map(Reply::code).orElse(0) == 200);
    return this;
  }

  /** Waits until this daemon holds the lease. */
  public DaemonProcess awaitWriter() {
    process().await("become the writer", START_LIMIT, this::isWriter);
    return this;
  }

  public boolean isWriter() {
    return status().map(status -> status.path("role").asText().equals("writer")).orElse(false);
  }

  /** The JSON of {@code /status}, or nothing if the daemon does not answer. */
  public Optional<JsonNode> status() {
    Optional<Reply> reply = get("/status").filter(answer -> answer.code() == 200);
    try {
      return reply.isEmpty() ? Optional.empty() : Optional.of(JSON.readTree(reply.get().body()));
    } catch (IOException e) {
      throw new ClusterException("/status is not JSON: " + e.getMessage(), e);
    }
  }

  /** The admin port's answer for a path, or nothing if the daemon does not answer. */
  public Optional<Reply> get(String path) {
    try {
      URI uri = URI.create("http://" + adminAddress() + path);
      HttpURLConnection http = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
      http.setConnectTimeout(HTTP_TIMEOUT_MILLIS);
      http.setReadTimeout(HTTP_TIMEOUT_MILLIS);
      int code = http.getResponseCode();
      try (InputStream body = code < 400 ? http.getInputStream() : http.getErrorStream()) {
        return Optional.of(
            new Reply(code, body == null ? "" : new String(body.readAllBytes(), UTF_8)));
      }
    } catch (IOException unreachable) {
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    kill();
  }
}
