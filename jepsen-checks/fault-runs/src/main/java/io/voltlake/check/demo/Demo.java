package io.voltlake.check.demo;

import io.voltlake.check.audit.AuditReport;
import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.cluster.Host;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.history.HistoryReader;
import io.voltlake.check.history.Operation;
import io.voltlake.check.pipeline.Drain;
import io.voltlake.check.pipeline.Layout;
import io.voltlake.check.pipeline.Pipeline;
import io.voltlake.check.pipeline.Route;
import io.voltlake.check.pipeline.Store;
import io.voltlake.check.pipeline.StoredRows;
import io.voltlake.check.table.TableLocation;
import io.voltlake.check.workload.Load;
import io.voltlake.check.workload.Recorder;
import io.voltlake.check.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The demo's steps. */
final class Demo {
  private static final Logger LOG = LoggerFactory.getLogger(Demo.class);
  private static final Workload WORKLOAD = Workload.EXPLICIT;
  private static final int RATE = 200;
  private static final int TRANSACTIONS_PER_HALF = 500;
  private static final Duration LIMIT = Duration.ofMinutes(3);

  private final Pipeline pipeline;
  private final Route route;
  private final TableLocation table;
  private final Recorder recorder;

  private Demo(Pipeline pipeline, Route route, TableLocation table, Recorder recorder) {
    this.pipeline = pipeline;
    this.route = route;
    this.table = table;
    this.recorder = recorder;
  }

  static DemoResult run(Path directory, Route route, boolean minio) throws IOException {
    Map<String, String> settings = new TreeMap<>(Customers.SETTINGS);
    settings.put("writer.lease", "2s");
    Layout layout =
        new Layout(
            route,
            List.of(WORKLOAD),
            List.of(Host.LOOPBACK),
            Host.LOOPBACK.address(),
            1,
            settings,
            UnaryOperator.identity());
    Path history = directory.resolve(DemoFolder.HISTORY);
    LOG.info(
        "[1/5] Starting a real VoltDB that already has {} customers, and then the daemon{}",
        Customers.EXISTING_ROWS,
        minio ? ", with the lake on MinIO" : "");
    try (Store store = Store.open(directory, minio)) {
      TableLocation table = store.table(WORKLOAD.stream());
      Recorder recorder = new Recorder(history);
      AuditReport mirror;
      try (recorder;
          Pipeline pipeline =
              Pipeline.startConnected(directory, store, layout, Customers::prepare)) {
        new Demo(pipeline, route, table, recorder).play();
        LOG.info("[5/5] Reading the lake with Delta Kernel, and checking it against VoltDB");
        mirror = Customers.audit(pipeline.volt(), store, LIMIT);
        pipeline.stopDaemons();
      }
      StoredRows stored = StoredRows.read(table);
      String place = store.uri() + "/" + WORKLOAD.stream();
      return new DemoResult(
          stored.judge(HistoryReader.read(history)),
          recorder.count(Operation.Type.OK),
          recorder.count(Operation.Type.FAIL),
          stored.rows(),
          place,
          mirror,
          store.uri() + "/" + Customers.MIRROR,
          minio ? directory.resolve("minio/data") : null);
    }
  }

  private void play() {
    VoltCluster volt = pipeline.volt();
    DaemonProcess daemon = pipeline.daemons().get(0);
    LOG.info("[2/5] Running transactions that write a table and a stream; one in ten rolls back");
    Load load = new Load(WORKLOAD, volt, recorder, RATE, 1);
    try (load) {
      Customers.change(volt, 1);
      runOn();
      daemon.process().await("store a row", LIMIT, this::hasRows);
      LOG.info(
          "[3/5] kill -9 of the daemon (pid {}); the transactions go on", daemon.process().pid());
      daemon.kill();
      Customers.change(volt, 2);
      daemon.start().awaitWriter();
      LOG.info("A new daemon (pid {}) has taken over", daemon.process().pid());
      runOn();
    }
    LOG.info("[4/5] Waiting for the export to drain");
    if (!Drain.voltDb(volt)) {
      LOG.warn("VoltDB still has rows to export; see {}", daemon.process().log());
    }
    SortedMap<Long, String> database = WORKLOAD.read(volt);
    recorder.databaseRead(database);
    if (route == Route.KAFKA) {
      Drain.table(table, database.keySet());
    }
  }

  private boolean hasRows() {
    return table.find().filter(found -> !found.files().isEmpty()).isPresent();
  }

  private void runOn() {
    long goal = recorder.count(Operation.Type.OK) + TRANSACTIONS_PER_HALF;
    Child server = pipeline.volt().node(0).process();
    server.await("commit the transactions", LIMIT, () -> recorder.count(Operation.Type.OK) >= goal);
  }
}
