package io.voltlake.check.pipeline;

import static java.util.Objects.requireNonNull;

import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.cluster.ExportTarget;
import io.voltlake.check.cluster.Host;
import io.voltlake.check.cluster.Platform;
import io.voltlake.check.cluster.Ports;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.cluster.VoltNode;
import io.voltlake.check.kafka.KafkaBroker;
import io.voltlake.check.minio.MinioRelease;
import io.voltlake.check.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The running servers, each with its files and log under one folder. */
public final class Pipeline implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);

  /** Short enough to make partitions quick, long enough for a busy machine. */
  private static final Duration HEARTBEAT_TIMEOUT = Duration.ofSeconds(15);

  private final List<DaemonProcess> daemons = new ArrayList<>();
  private @Nullable KafkaBroker broker;
  private @Nullable VoltCluster volt;

  private Pipeline() {}

  /** Downloads the servers now, for a run that will have no network later. */
  public static void fetch(Route route, boolean minio) throws IOException {
    Platform.requireVoltDb();
    if (minio) {
      MinioRelease.CURRENT.program();
    }
    VoltCluster.fetchServer();
    if (route == Route.KAFKA) {
      KafkaBroker.fetch();
    }
  }

  /** Returns when VoltDB has the workloads' schemas and every daemon is up. */
  public static Pipeline start(Path directory, Store store, Layout layout) throws IOException {
    return start(directory, store, layout, null);
  }

  /** As {@link #start}, but the daemons have volt.servers, and start once VoltDB is prepared. */
  public static Pipeline startConnected(
      Path directory, Store store, Layout layout, Consumer<VoltCluster> prepare)
      throws IOException {
    return start(directory, store, layout, prepare);
  }

  private static Pipeline start(
      Path directory, Store store, Layout layout, @Nullable Consumer<VoltCluster> prepare)
      throws IOException {
    Pipeline pipeline = new Pipeline();
    try {
      pipeline.startServers(directory.toAbsolutePath(), store, layout, prepare);
      return pipeline;
    } catch (IOException | RuntimeException e) {
      pipeline.close();
      throw e;
    }
  }

  private void startServers(
      Path directory, Store store, Layout layout, @Nullable Consumer<VoltCluster> prepare)
      throws IOException {
    String ddl = layout.workloads().stream().map(Workload::ddl).collect(Collectors.joining("\n"));
    Path schema = Files.writeString(directory.resolve("schema.sql"), ddl);
    for (int i = 0; i < layout.daemons(); i++) {
      daemons.add(store.daemon(directory.resolve("daemon-" + i + ".log")).set(layout.settings()));
    }
    ExportTarget target =
        layout.route() == Route.KAFKA
            ? throughKafka(directory, layout.address())
            : direct(layout.address());
    if (prepare == null) {
      if (layout.route() == Route.KAFKA) {
        daemons.forEach(daemon -> daemon.set("schema.ddl", schema.toString()));
      }
      daemons.forEach(DaemonProcess::launch);
    }
    int nodes = layout.hosts().size();
    LOG.info("Starting VoltDB ({})", nodes == 1 ? "one node" : nodes + " nodes, k=1");
    volt =
        VoltCluster.in(directory.resolve("voltdb"))
            .hosts(layout.hosts())
            .flushInterval(Duration.ofSeconds(1))
            .heartbeatTimeout(HEARTBEAT_TIMEOUT)
            .export(layout.target().apply(target))
            .start();
    volt.ddl(ddl);
    if (prepare != null) {
      prepare.accept(volt);
      String servers =
          volt.nodes().stream().map(VoltNode::address).collect(Collectors.joining(","));
      daemons.forEach(daemon -> daemon.set("volt.servers", servers).launch());
    }
    daemons.forEach(DaemonProcess::awaitHealthy);
  }

  private ExportTarget direct(String address) {
    if (!address.equals(Host.LOOPBACK.address())) {
      // No token is needed, since nobody else can reach the run's private network.
      daemons.forEach(
          daemon ->
              daemon
                  .set("listen", address + ":" + Ports.free())
                  .set("listen.without.token", "true"));
    }
    return ExportTarget.lake(
        daemons.stream().map(DaemonProcess::address).collect(Collectors.joining(",")));
  }

  private ExportTarget throughKafka(Path directory, String address) {
    LOG.info("Starting Kafka");
    broker = KafkaBroker.start(directory.resolve("kafka"), address);
    for (DaemonProcess daemon : daemons) {
      daemon.set("kafka.bootstrap.servers", broker.bootstrap()).set("batch.max.delay", "500ms");
    }
    return ExportTarget.kafka(broker.bootstrap());
  }

  public VoltCluster volt() {
    return requireNonNull(volt);
  }

  public List<DaemonProcess> daemons() {
    return List.copyOf(daemons);
  }

  public KafkaBroker broker() {
    return requireNonNull(broker, "the route is not Kafka");
  }

  /** Stops the daemons cleanly, so that the tables do not change while they are checked. */
  public void stopDaemons() {
    daemons.stream().filter(DaemonProcess::isAlive).forEach(daemon -> daemon.process().terminate());
  }

  @Override
  public void close() {
    if (volt != null) {
      volt.close();
    }
    daemons.forEach(DaemonProcess::close);
    if (broker != null) {
      broker.close();
    }
  }
}
