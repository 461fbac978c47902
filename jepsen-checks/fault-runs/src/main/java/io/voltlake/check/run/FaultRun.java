package io.voltlake.check.run;

import static java.util.Objects.requireNonNull;

import io.voltlake.check.bank.BankObserver;
import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.Host;
import io.voltlake.check.cluster.Network;
import io.voltlake.check.cluster.Waiting;
import io.voltlake.check.nemesis.FaultKind;
import io.voltlake.check.nemesis.Nemesis;
import io.voltlake.check.nemesis.Schedule;
import io.voltlake.check.nemesis.SinkFaults;
import io.voltlake.check.nemesis.StoreOutage;
import io.voltlake.check.nemesis.Track;
import io.voltlake.check.nemesis.VoltFaults;
import io.voltlake.check.pipeline.Drain;
import io.voltlake.check.pipeline.Layout;
import io.voltlake.check.pipeline.Pipeline;
import io.voltlake.check.pipeline.Route;
import io.voltlake.check.pipeline.Store;
import io.voltlake.check.witness.Deliveries;
import io.voltlake.check.witness.ExportedRow;
import io.voltlake.check.witness.Witness;
import io.voltlake.check.workload.Bank;
import io.voltlake.check.workload.Load;
import io.voltlake.check.workload.Recorder;
import io.voltlake.check.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run, from starting the servers to the last piece of evidence. */
final class FaultRun {
  private static final Logger LOG = LoggerFactory.getLogger(FaultRun.class);
  private static final int NODES = 3;
  private static final int DAEMONS = 2;

  private final Plan plan;
  private final RunFolder folder;
  private final Store store;
  private final Pipeline pipeline;
  private final Map<Workload, Recorder> recorders;
  private final RunMonitor monitor;
  private final VoltFaults voltFaults;
  private final SinkFaults sinkFaults;
  private final @Nullable Network network;
  private final @Nullable BankObserver bank;

  private FaultRun(
      Plan plan, RunFolder folder, Store store, Pipeline pipeline, @Nullable Network network)
      throws IOException {
    this.plan = plan;
    this.folder = folder;
    this.store = store;
    this.pipeline = pipeline;
    this.network = network;
    recorders = new TreeMap<>();
    for (Workload workload : Plan.workloads(plan.bank())) {
      recorders.put(workload, new Recorder(folder.history(workload)));
    }
    monitor =
        new RunMonitor(
            recorders.values(),
            recorders.keySet().stream().map(w -> store.table(w.stream())).toList());
    bank = plan.bank() ? new BankObserver(pipeline.volt(), store::table) : null;
    voltFaults = new VoltFaults(pipeline.volt(), monitor::surprise);
    sinkFaults = new SinkFaults(pipeline.daemons(), monitor::surprise);
  }

  /** Leaves the evidence in the folder. With partitions, call it inside a network of its own. */
  static void run(Plan plan, RunFolder folder) throws IOException {
    boolean partitions = plan.faults().contains(FaultKind.PARTITION);
    ClientStderr.divertTo(folder.root().resolve("clients.log"));
    Path witness = Files.createDirectories(folder.witness());
    try (Network network = partitions ? Network.build(NODES, folder.networkLog()) : null;
        Store store =
            plan.azurite()
                ? Store.onAzurite(folder.root())
                : Store.open(folder.root(), plan.minio())) {
      Layout layout =
          new Layout(
              plan.route(),
              Plan.workloads(plan.bank()),
              network == null ? Collections.nCopies(NODES, Host.LOOPBACK) : network.hosts(),
              network == null ? Host.LOOPBACK.address() : Network.BRIDGE_ADDRESS,
              DAEMONS,
              plan.daemonSettings(),
              target -> Witness.around(target, witness));
      try (Pipeline pipeline =
          plan.bank()
              ? Pipeline.startConnected(folder.root(), store, layout, Bank::open)
              : Pipeline.start(folder.root(), store, layout)) {
        pipeline.volt().snapshot();
        new FaultRun(plan, folder, store, pipeline, network).run();
      }
    }
  }

  private void run() throws IOException {
    try (RunMonitor notes = monitor) {
      String failure = loadAndBreak();
      long end = System.currentTimeMillis();
      boolean drained = false;
      try {
        drained = healAndDrain();
        recorders.forEach((each, recorder) -> recorder.databaseRead(each.read(pipeline.volt())));
        if (bank != null) {
          folder.save(bank.finish(requireNonNull(recorders.get(Workload.BANK)).confirmedAt()));
        }
        pipeline.stopDaemons();
      } catch (ClusterException e) {
        LOG.error("{}", e.getMessage());
        failure = failure == null ? e.getMessage() : failure;
      }
      folder.save(notes.finish(plan, end, drained, failure));
    } finally {
      for (Recorder recorder : recorders.values()) {
        recorder.close();
      }
    }
  }

  /** Gives the reason if a fault could not be injected or repaired. */
  private @Nullable String loadAndBreak() {
    LOG.info("Running {} transactions a second for {} s", plan.rate(), plan.time().toSeconds());
    Instant end = Instant.now().plus(plan.time());
    double rate = (double) plan.rate() / recorders.size();
    List<Load> loads = new ArrayList<>();
    recorders.forEach(
        (each, recorder) ->
            loads.add(new Load(each, pipeline.volt(), recorder, rate, plan.seed())));
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      if (bank != null) {
        bank.begin();
      }
      CompletableFuture.allOf(
              Schedule.tracks(plan.faults(), plan.seed()).stream()
                  .map(schedule -> new Track(schedule, this::onceLakeGrows, monitor))
                  .map(
                      track ->
                          CompletableFuture.runAsync(() -> track.play(end, plan.cycles()), threads))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
      Waiting.pause(Duration.between(Instant.now(), end));
      return null;
    } catch (CompletionException e) {
      String reason = String.valueOf(e.getCause());
      LOG.error("{}", reason);
      return reason;
    } finally {
      threads.shutdown();
      loads.forEach(Load::close);
    }
  }

  private Nemesis onceLakeGrows(FaultKind fault) {
    return random -> {
      monitor.awaitProgress();
      return nemesis(fault).strike(random);
    };
  }

  private Nemesis nemesis(FaultKind fault) {
    return switch (fault) {
      case KILL_NODE -> voltFaults::killNode;
      case CRASH_CLUSTER -> voltFaults::crashCluster;
      case PARTITION -> random -> voltFaults.partition(requireNonNull(network), random);
      case KILL_SINK -> sinkFaults::kill;
      case PAUSE_SINK -> random -> sinkFaults.pause();
      case STORE_OUTAGE -> new StoreOutage(store.proxy());
      case KILL_BROKER ->
          random -> {
            pipeline.broker().kill();
            return new Nemesis.Damage("kill -9 of the broker", pipeline.broker()::restart);
          };
    };
  }

  private boolean healAndDrain() throws IOException {
    LOG.info("Waiting for the export to drain");
    sinkFaults.repair();
    voltFaults.repair(List.of());
    boolean drained = Drain.voltDb(pipeline.volt());
    // On the direct route an acknowledged row must be in the table already, so there is no wait.
    if (plan.route() == Route.KAFKA) {
      for (Workload workload : recorders.keySet()) {
        Deliveries deliveries = Deliveries.read(folder.witness(), workload.stream());
        Drain.table(
            store.table(workload.stream()),
            deliveries.acknowledged().stream().map(ExportedRow::id).toList());
      }
    }
    return drained;
  }
}
