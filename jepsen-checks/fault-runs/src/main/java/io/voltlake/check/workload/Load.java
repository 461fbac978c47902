package io.voltlake.check.workload;

import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.cluster.Waiting;
import io.voltlake.check.history.Operation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/** Clients that each run one transaction at a time, at a steady rate in all, until closed. */
public final class Load implements AutoCloseable {
  private static final int CLIENTS = 6;
  private static final Duration RECONNECT_DELAY = Duration.ofSeconds(1);

  private final Workload workload;
  private final Recorder history;
  private final long seed;
  private final long intervalNanos;
  private final AtomicLong writes = new AtomicLong();
  private final ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
  private final List<CompletableFuture<Void>> clients = new ArrayList<>();
  private volatile boolean stopping;

  /** Starts at once. {@code rate} is in transactions a second. */
  public Load(Workload workload, VoltCluster volt, Recorder history, double rate, long seed) {
    this.workload = workload;
    this.history = history;
    this.seed = seed;
    this.intervalNanos = Math.round(CLIENTS * 1e9 / rate);
    for (int i = 0; i < CLIENTS; i++) {
      int process = i;
      String address = volt.node(i % volt.nodes().size()).address();
      clients.add(CompletableFuture.runAsync(() -> runClient(process, address), threads));
    }
  }

  private void runClient(int firstProcess, String address) {
    int process = firstProcess;
    Waiting.pause(Duration.ofNanos(intervalNanos / CLIENTS * firstProcess));
    try (Session session = new Session(address)) {
      while (!stopping) {
        long due = System.nanoTime() + intervalNanos;
        if (!session.connect()) {
          Waiting.pause(RECONNECT_DELAY);
          continue;
        }
        Write write = Write.numbered(writes.getAndIncrement(), seed);
        history.write(process, Operation.Type.INVOKE, write);
        Operation.Type outcome = session.call(workload.procedure(write), workload.arguments(write));
        history.write(process, outcome, write);
        if (outcome == Operation.Type.INFO) {
          // The write may still be running, and a Jepsen process has one operation at a time.
          process += CLIENTS;
        }
        Waiting.pause(Duration.ofNanos(due - System.nanoTime()));
      }
    }
  }

  /** Waits for the outcome of each write in hand. */
  @Override
  public void close() {
    stopping = true;
    threads.shutdown();
    clients.forEach(CompletableFuture::join);
  }
}
