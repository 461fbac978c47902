package io.voltlake.sink.lake;

import io.voltlake.sink.maintenance.Housekeeper;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Where one lake gets its time and its threads. A lake blocks only on its store and on these
 * futures, so the simulation can run it one thread at a time, in an order that a seed decides.
 */
public interface Platform {
  InstantSource clock();

  /** A clock for durations, like {@link System#nanoTime}. */
  long nanos();

  /** Starts each task at once, on another thread. */
  Executor threads();

  /** Runs a brief task later, unless the platform has been closed by then. */
  void after(Duration delay, Runnable task);

  <T> CompletableFuture<T> newFuture();

  Housekeeper housekeeper();

  /** The size of rows that is worth a data file of its own, on a quick store. */
  long stageBytes();

  void close();
}
