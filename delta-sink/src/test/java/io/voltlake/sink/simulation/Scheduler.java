package io.voltlake.sink.simulation;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Simulated time, in milliseconds, and threads of which only one runs at any moment. A thread runs
 * until it sleeps or waits for one of our futures. Then the thread that is due first goes on, and
 * the clock jumps to its time. So blocking code runs unchanged, in an order that never varies.
 */
final class Scheduler {
  /** Thrown wherever a thread would wait, once its process has died or the run is over. */
  static final class Killed extends VirtualMachineError {
    private static final long serialVersionUID = 1;
  }

  private static final class Fiber {
    final Semaphore turn = new Semaphore(0);
    final BooleanSupplier alive;
    Runnable unstarted;
    long waits;

    Fiber(BooleanSupplier alive, Runnable unstarted) {
      this.alive = alive;
      this.unstarted = unstarted;
    }
  }

  /** Ends one wait of a fiber. It is void if something else has ended that wait first. */
  private record Wake(long at, long order, Fiber fiber, long ends) {}

  private final PriorityQueue<Wake> wakes =
      new PriorityQueue<>(Comparator.comparingLong(Wake::at).thenComparingLong(Wake::order));
  private final ExecutorService threads = Executors.newCachedThreadPool(Scheduler::daemon);
  private final List<Fiber> started = new ArrayList<>();
  private final Consumer<Throwable> uncaught;
  private final Fiber main = new Fiber(() -> true, null);
  private Fiber current = main;
  private long now;
  private long order;
  private boolean stopping;

  /** The calling thread takes part, and must end the run with {@link #stop}. */
  Scheduler(long now, Consumer<Throwable> uncaught) {
    this.now = now;
    this.uncaught = uncaught;
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "simulated");
    thread.setDaemon(true);
    return thread;
  }

  /** The identity of the simulated thread that runs. */
  Object currentThread() {
    return current;
  }

  long now() {
    return now;
  }

  void start(long delay, BooleanSupplier alive, Runnable task) {
    wakes.add(new Wake(now + delay, order++, new Fiber(alive, task), 0));
  }

  /** Lets simulated time pass, which takes no real time. */
  void pass(long millis) {
    checkAlive();
    wakes.add(new Wake(now + millis, order++, current, current.waits));
    suspend();
  }

  /** False if the time ran out first. */
  @SuppressWarnings("FutureReturnValueIgnored") // The caller reads the outcome from the original.
  boolean await(CompletableFuture<?> future, long millis) {
    if (!future.isDone()) {
      Fiber fiber = current;
      long wait = fiber.waits;

      future.whenComplete((value, failure) -> wakes.add(new Wake(now, order++, fiber, wait)));
      pass(Math.max(0, millis));
    }
    return future.isDone();
  }

  /** A future whose {@code get} lets the other threads run. */
  <T> CompletableFuture<T> newFuture() {
    return new CompletableFuture<>() {
      @Override
      public T get() throws InterruptedException, ExecutionException {
        await(this, Integer.MAX_VALUE);
        return super.get();
      }

      @Override
      public T get(long time, TimeUnit unit)
          throws InterruptedException, ExecutionException, TimeoutException {
        if (!await(this, unit.toMillis(time))) {
          throw new TimeoutException();
        }
        return super.get();
      }

      @Override
      public <U> CompletableFuture<U> newIncompleteFuture() {
        return newFuture();
      }
    };
  }

  private void suspend() {
    Fiber self = current;
    handOver();
    self.turn.acquireUninterruptibly();
    checkAlive();
  }

  private void checkAlive() {
    if (current != main && (stopping || !current.alive.getAsBoolean())) {
      throw new Killed();
    }
  }

  private void handOver() {
    Runnable task = next();
    if (task != null) {
      threads.execute(() -> runToEnd(task));
    }
  }

  /** Gives the turn to the fiber that is due. Returns its task if that still needs a thread. */
  private Runnable next() {
    Wake next;
    do {
      next = wakes.remove();
    } while (next.ends() != next.fiber().waits
        || (next.fiber().unstarted != null && !next.fiber().alive.getAsBoolean()));
    now = next.at();
    Fiber fiber = next.fiber();
    Runnable task = fiber.unstarted;
    current = fiber;
    fiber.waits++;
    fiber.unstarted = null;
    if (task == null) {
      fiber.turn.release();
    } else {
      started.add(fiber);
    }
    return task;
  }

  private void runToEnd(Runnable first) {
    for (Runnable task = first; task != null; task = next()) {
      try {
        task.run();
      } catch (RuntimeException | Error thrown) {
        if (!stopping && current.alive.getAsBoolean()) {
          uncaught.accept(thrown);
        }
      }
      started.remove(current);
      current.waits++; // A wait that its death cut short must not hand it the turn later.
      if (stopping) {
        main.turn.release();
        return;
      }
    }
  }

  /** Kills every other thread. */
  void stop() {
    stopping = true;
    while (!started.isEmpty()) {
      current = started.get(0);
      current.turn.release();
      main.turn.acquireUninterruptibly();
    }
    threads.shutdown();
  }
}
