package io.voltlake.sink.lake;

import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Refusal;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one table's work one piece at a time, on a thread that it borrows only while it has any.
 * Batches that wait together are handed over together.
 */
final class TurnQueue {
  /** A batch and its answer. */
  record Waiting(Batch batch, CompletableFuture<Receipt> receipt, long sinceNanos) {}

  /**
   * Work other than a batch. It is told whether to run, or to fail: because the queue closed, or
   * because it threw when it ran.
   */
  interface Task {
    void run(Optional<Refusal> closed);
  }

  /** The longest that a commit waits for more batches. With zero, the queue never waits. */
  static final Duration MAX_LINGER = Duration.ofMillis(100);

  private static final Logger LOG = LoggerFactory.getLogger(TurnQueue.class);
  private static final long MAX_GROUP_BYTES = 16 << 20;
  private static final long MIN_LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(3);

  /** A commit that took less than this for each byte was mostly encoding, not round trips. */
  private static final long WORK_BOUND_NANOS_PER_BYTE = 30;

  private final Executor threads;
  private final Duration maxLinger;
  private final Consumer<List<Waiting>> commit;
  private final Deque<Waiting> batches = new ArrayDeque<>();
  private final Deque<Task> tasks = new ArrayDeque<>();
  private Optional<Refusal> closed = Optional.empty();
  private boolean running;
  private boolean tasksNext;
  private int senders = 1;
  private long lingerNanos = MIN_LINGER_NANOS;

  TurnQueue(Executor threads, Duration maxLinger, Consumer<List<Waiting>> commit) {
    this.threads = threads;
    this.maxLinger = maxLinger;
    this.commit = commit;
  }

  synchronized CompletableFuture<Receipt> add(Batch batch) {
    if (closed.isPresent()) {
      return CompletableFuture.failedFuture(closed.get());
    }
    Waiting waiting = new Waiting(batch, new CompletableFuture<>(), System.nanoTime());
    batches.add(waiting);
    wake();
    return waiting.receipt();
  }

  synchronized void add(Task task) {
    if (closed.isPresent()) {
      task.run(closed);
    } else {
      tasks.add(task);
      wake();
    }
  }

  synchronized boolean isIdle() {
    return !running;
  }

  private void wake() {
    if (running) {
      notifyAll();
    } else {
      running = true;
      try {
        threads.execute(this::drain);
      } catch (RuntimeException | Error noThread) {
        running = false;
        takeAll(failure(noThread)).run();
      }
    }
  }

  private void drain() {
    for (Runnable work = next(); work != null; work = next()) {
      work.run();
    }
  }

  private static void runTask(Task task) {
    try {
      task.run(Optional.empty());
    } catch (RuntimeException | Error thrown) {
      task.run(Optional.of(failure(thrown)));
    }
  }

  private static Refusal failure(Throwable thrown) {
    LOG.error("A table's work failed; the next is tried", thrown);
    return Refusal.of(thrown);
  }

  /** Tasks and commits take turns, so that neither starves the other. */
  private synchronized @Nullable Runnable next() {
    if (!tasks.isEmpty() && (tasksNext || batches.isEmpty())) {
      tasksNext = false;
      List<Task> due = List.copyOf(tasks);
      tasks.clear();
      return () -> due.forEach(TurnQueue::runTask);
    }
    linger();
    if (batches.isEmpty() && !tasks.isEmpty()) {
      return () -> {}; // The queue was closed during the wait, and has its last task.
    } else if (batches.isEmpty()) {
      running = false;
      notifyAll();
      return null;
    }
    tasksNext = true;
    List<Waiting> group = new ArrayList<>(List.of(batches.remove()));
    long bytes = group.get(0).batch().sizeInBytes();
    while (!batches.isEmpty()
        && bytes + batches.element().batch().sizeInBytes() <= MAX_GROUP_BYTES) {
      bytes += batches.element().batch().sizeInBytes();
      group.add(batches.remove());
    }
    return () -> commitAndMeasure(group);
  }

  /**
   * Waits briefly for the senders that were active a moment ago. Otherwise two halves of the
   * partitions would take turns for ever, and each would wait for two commits.
   */
  private void linger() {
    long deadline = System.nanoTime() + Math.min(lingerNanos, maxLinger.toNanos());
    while (!batches.isEmpty() && batches.size() < senders && deadline - System.nanoTime() > 0) {
      if (!pauseUntil(deadline)) {
        return;
      }
    }
  }

  private void commitAndMeasure(List<Waiting> group) {
    long bytes = group.stream().mapToLong(waiting -> waiting.batch().sizeInBytes()).sum();
    long start = System.nanoTime();
    try {
      commit.accept(group);
    } catch (RuntimeException | Error thrown) {
      Refusal refusal = failure(thrown);
      group.forEach(waiting -> waiting.receipt().completeExceptionally(refusal));
    }
    synchronized (this) {
      senders =
          group.size()
              + (int) batches.stream().filter(waiting -> waiting.sinceNanos() - start > 0).count();
      senders = Math.min(senders, 2 * group.size());
      lingerNanos = lingerAfter(bytes, System.nanoTime() - start);
    }
  }

  /**
   * Sharing saves a commit's round trips. When its time goes into encoding instead, senders do
   * better to take turns, so that VoltDB prepares one block while we write another.
   */
  static long lingerAfter(long bytes, long tookNanos) {
    return tookNanos < bytes * WORK_BOUND_NANOS_PER_BYTE
        ? 0
        : Math.max(MIN_LINGER_NANOS, Math.min(MAX_LINGER.toNanos(), tookNanos / 4));
  }

  /**
   * Refuses all that waits or comes later. The work in hand goes on, and then {@code last} runs.
   */
  void close(Refusal reason, Runnable last) {
    Runnable refuse;
    synchronized (this) {
      if (closed.isPresent()) {
        return;
      }
      closed = Optional.of(reason);
      refuse = takeAll(reason);
      tasks.add(
          failed -> {
            if (failed.isEmpty()) {
              last.run();
            }
          });
      wake();
    }
    refuse.run();
  }

  /** Empties the queue, and returns the step that tells those who waited. */
  private Runnable takeAll(Refusal reason) {
    List<Waiting> refused = List.copyOf(batches);
    List<Task> dropped = List.copyOf(tasks);
    batches.clear();
    tasks.clear();
    return () -> {
      refused.forEach(waiting -> waiting.receipt().completeExceptionally(reason));
      dropped.forEach(task -> task.run(Optional.of(reason)));
    };
  }

  synchronized void awaitIdle(long deadlineNanos) {
    while (running && deadlineNanos - System.nanoTime() > 0) {
      if (!pauseUntil(deadlineNanos)) {
        return;
      }
    }
  }

  private boolean pauseUntil(long deadlineNanos) {
    try {
      TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
