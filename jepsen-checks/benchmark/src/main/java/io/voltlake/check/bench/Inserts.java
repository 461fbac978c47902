package io.voltlake.check.bench;

import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.cluster.Waiting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongFunction;
import org.voltdb.client.Client;
import org.voltdb.client.ClientConfig;
import org.voltdb.client.ClientResponse;

/** Inserts events 0, 1, 2 and so on into VoltDB, one a transaction, with many under way at once. */
final class Inserts implements AutoCloseable {
  static final double FLAT_OUT = Double.POSITIVE_INFINITY;

  private final Client client;
  private final String procedure;
  private final LongFunction<Object[]> parameters;
  private final AtomicLong confirmed = new AtomicLong();
  private final AtomicReference<String> failure = new AtomicReference<>();
  private CompletableFuture<Void> background = CompletableFuture.completedFuture(null);
  private volatile boolean stopped;
  private long sent;

  Inserts(VoltCluster cluster) {
    this(cluster, "EVENTS.insert", number -> new Event(number).parameters());
  }

  /** Calls another procedure, with the parameters for each call's number. */
  Inserts(VoltCluster cluster, String procedure, LongFunction<Object[]> parameters) {
    this.procedure = procedure;
    this.parameters = parameters;
    client = cluster.connect(new ClientConfig());
  }

  /** Inserts so many more, and returns how many there are in all. */
  long add(long rows) {
    stopped = false;
    send(rows, FLAT_OUT);
    return drain();
  }

  /** Keeps inserting until {@link #stop}. */
  void start(double perSecond) {
    stopped = false;
    background =
        CompletableFuture.runAsync(
            () -> send(Long.MAX_VALUE, perSecond), work -> new Thread(work, "inserts").start());
  }

  /** Returns how many there are in all. */
  long stop() {
    stopped = true;
    background.join();
    return drain();
  }

  long confirmed() {
    return confirmed.get();
  }

  private void send(long rows, double perSecond) {
    Stopwatch running = Stopwatch.start();
    try {
      for (long done = 0; done < rows && !stopped; done++) {
        while (perSecond != FLAT_OUT && done > running.seconds() * perSecond) {
          LockSupport.parkNanos(1_000_000);
        }
        client.callProcedure(this::answered, procedure, parameters.apply(sent++));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void answered(ClientResponse response) {
    if (response.getStatus() == ClientResponse.SUCCESS) {
      confirmed.incrementAndGet();
    } else {
      failure.set(response.getStatusString());
    }
  }

  private long drain() {
    Waiting.until(Duration.ofMinutes(3), () -> confirmed() == sent || failure.get() != null);
    if (confirmed() != sent) {
      throw new ClusterException("VoltDB did not confirm every insert: " + failure.get());
    }
    return sent;
  }

  @Override
  public void close() {
    stopped = true;
    try {
      client.close();
    } catch (InterruptedException e) {
      throw Waiting.interrupted(e);
    }
  }
}
