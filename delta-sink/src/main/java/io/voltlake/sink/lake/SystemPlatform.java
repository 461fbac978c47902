package io.voltlake.sink.lake;

import io.voltlake.connector.wire.DaemonThreads;
import io.voltlake.sink.maintenance.Housekeeper;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The real clocks, and real threads. */
class SystemPlatform implements Platform {
  private final ExecutorService threads =
      Executors.newCachedThreadPool(DaemonThreads.named("voltlake-table"));
  private final ScheduledExecutorService timer =
      new ScheduledThreadPoolExecutor(
          1, DaemonThreads.named("voltlake-tick"), new ThreadPoolExecutor.DiscardPolicy());
  private final Housekeeper housekeeper = new Housekeeper();

  @Override
  public InstantSource clock() {
    return InstantSource.system();
  }

  @Override
  public long nanos() {
    return System.nanoTime();
  }

  @Override
  public Executor threads() {
    return threads;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Such tasks only queue work.
  public void after(Duration delay, Runnable task) {
    timer.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  @Override
  public <T> CompletableFuture<T> newFuture() {
    return new CompletableFuture<>();
  }

  @Override
  public Housekeeper housekeeper() {
    return housekeeper;
  }

  @Override
  public long stageBytes() {
    return 1 << 20;
  }

  @Override
  public void close() {
    timer.shutdownNow();
    threads.shutdown();
  }
}
