package io.voltlake.sink.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.voltlake.connector.wire.DaemonThreads;
import io.voltlake.sink.config.Settings;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The daemon's HTTP port. It only reads, and only from memory, so it answers in an outage too. */
public final class Admin implements Closeable {
  private static final int MAX_THREADS = 32;
  private static final String TEXT = "text/plain";

  private record Reply(int code, String type, String body) {}

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          MAX_THREADS,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          DaemonThreads.named("admin"));
  private final ScheduledExecutorService sampler =
      Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("admin-history"));
  private final HttpServer server;
  private final Monitor monitor;

  @SuppressWarnings("FutureReturnValueIgnored") // Sampling only reads memory, and ends at close.
  private Admin(HttpServer server, Settings settings) {
    this.server = server;
    monitor = new Monitor(registry, settings, InstantSource.system());
    new JvmMemoryMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
    sampler.scheduleWithFixedDelay(
        monitor::sample, 0, History.INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Starts to serve, as a standby. */
  public static Admin start(Settings settings) throws IOException {
    // Drops clients that stall. The JDK's server takes these limits only as system properties.
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
    System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "30");
    System.getProperties().putIfAbsent("jdk.httpserver.maxConnections", "256");
    InetSocketAddress address = settings.get(AdminSettings.LISTEN);
    HttpServer server;
    try {
      server = HttpServer.create(address, 0);
    } catch (IOException e) {
      throw new IOException(
          "cannot listen on %s:%d (%s). Set admin.listen to a free port of this machine"
              .formatted(address.getHostString(), address.getPort(), e.getMessage()),
          e);
    }
    Admin admin = new Admin(server, settings);
    server.createContext("/", admin::handle);
    server.setExecutor(admin.threads);
    server.start();
    return admin;
  }

  /** Receives the lake's events and the daemon's role, for the pages to show. */
  public Monitor monitor() {
    return monitor;
  }

  public InetSocketAddress address() {
    return server.getAddress();
  }

  @Override
  public void close() {
    server.stop(0);
    sampler.shutdownNow();
    threads.shutdownNow();
    registry.close();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      boolean head = exchange.getRequestMethod().equals("HEAD");
      Reply reply =
          head || exchange.getRequestMethod().equals("GET")
              ? get(exchange.getRequestURI().getPath())
              : new Reply(405, TEXT, "only GET and HEAD\n");
      Headers headers = exchange.getResponseHeaders();
      headers.set("Content-Type", reply.type() + "; charset=utf-8");
      headers.set("Allow", "GET, HEAD");
      headers.set("Cache-Control", "no-store");
      headers.set("Content-Security-Policy", "default-src 'self'; img-src data:");
      headers.set("X-Content-Type-Options", "nosniff");
      byte[] body = reply.body().getBytes(UTF_8);
      exchange.sendResponseHeaders(reply.code(), head ? -1 : body.length);
      if (!head) {
        exchange.getResponseBody().write(body);
      }
    }
  }

  private Reply get(String path) throws IOException {
    return switch (path) {
      case "/healthz" -> new Reply(200, TEXT, "alive\n");
      case "/readyz" -> readiness();
      case "/metrics" -> new Reply(200, TEXT + "; version=0.0.4", registry.scrape());
      case "/status" -> new Reply(200, "application/json", monitor.status() + "\n");
      case "/history" -> new Reply(200, "application/json", monitor.history() + "\n");
      case "/" -> resource("page.html", "text/html");
      case "/page.css" -> resource("page.css", "text/css");
      case "/page.js" -> resource("page.js", "text/javascript");
      default -> new Reply(404, TEXT, "try /, /healthz, /readyz, /metrics or /status\n");
    };
  }

  /** The writer stays ready with a stuck stream, so that the others still get their traffic. */
  private Reply readiness() {
    if (!monitor.isWriter()) {
      return new Reply(503, TEXT, "standby\n");
    }
    StringBuilder body = new StringBuilder("writer, epoch " + monitor.epoch() + "\n");
    monitor.stuckStreams().forEach(stream -> body.append("stuck: ").append(stream).append('\n'));
    return new Reply(200, TEXT, body.toString());
  }

  private static Reply resource(String name, String type) throws IOException {
    return new Reply(
        200, type, Resources.toString(Resources.getResource(Admin.class, name), UTF_8));
  }
}
