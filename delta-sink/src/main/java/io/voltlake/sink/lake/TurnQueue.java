package io.voltlake.sink.lake;

import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Staged;
import io.voltlake.sink.commit.Stager;
import io.voltlake.sink.lake.WaitingBatches.Lot;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one table's work one piece at a time, on a thread that it borrows only while it has any.
 * Batches that wait together are handed over together, and meanwhile other threads stage them.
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

  private static final Logger LOG = LoggerFactory.getLogger(TurnQueue.class);

  private final Platform platform;
  private final Supplier<Optional<Stager>> stagers;
  private final Consumer<List<Lot>> commit;
  private final WaitingBatches batches;
  private final Deque<Task> tasks = new ArrayDeque<>();
  private final CompletableFuture<Boolean> finished;
  private Optional<Refusal> closed = Optional.empty();
  private boolean running;
  private boolean tasksNext;
  private OptionalLong lingerEnd = OptionalLong.empty();

  /** {@code stagers} gives none while batches should be left to their turn. */
  TurnQueue(Platform platform, Supplier<Optional<Stager>> stagers, Consumer<List<Lot>> commit) {
    this.platform = platform;
    this.stagers = stagers;
    this.commit = commit;
    this.batches = new WaitingBatches(platform.stageBytes());
    this.finished = platform.newFuture();
  }

  synchronized CompletableFuture<Receipt> add(Batch batch) {
    if (closed.isPresent()) {
      return CompletableFuture.failedFuture(closed.get());
    }
    Waiting waiting = new Waiting(batch, platform.newFuture(), platform.nanos());
    batches.add(waiting);
    if (running || batches.size() > 1) { // A batch that finds the table idle gains nothing by it.
      stage(batches::startLot);
    }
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
    return !running && batches.size() == 0;
  }

  private void stage(Supplier<Optional<Lot>> due) {
    Stager stager = stagers.get().orElse(null);
    for (Optional<Lot> next = stager == null ? Optional.empty() : due.get();
        stager != null && next.isPresent();
        next = due.get()) {
      Lot lot = next.get();
      try {
        platform.threads().execute(() -> stage(lot, stager));
      } catch (RuntimeException | Error noThread) {
        batches.finishLot(lot, lot.staged());
      }
    }
  }

  /** A lot that cannot be staged is written in its turn, which then says what is wrong. */
  private void stage(Lot lot, Stager stager) {
    Staged staged = lot.staged();
    try {
      staged = stager.stage(staged.batches());
    } catch (IOException | RuntimeException | Error failure) {
      LOG.debug("Staging failed", failure);
    }
    synchronized (this) {
      batches.finishLot(lot, staged);
      stage(batches::startLot);
      wake();
    }
  }

  private synchronized void wake() {
    if (!running && (batches.size() > 0 || !tasks.isEmpty())) {
      running = true;
      try {
        platform.threads().execute(this::drain);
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
    List<Lot> group = tasksNext && !tasks.isEmpty() ? List.of() : nextGroup();
    if (!group.isEmpty()) {
      tasksNext = true;
      return () -> commitAndMeasure(group);
    } else if (!tasks.isEmpty()) {
      tasksNext = false;
      List<Task> due = List.copyOf(tasks);
      tasks.clear();
      return () -> due.forEach(TurnQueue::runTask);
    }
    running = false;
    return null;
  }

  /** If it gives none although batches wait, a timer or the end of a staging wakes the queue. */
  private List<Lot> nextGroup() {
    if (batches.size() == 0 || isLingering()) {
      return List.of();
    }
    lingerEnd = OptionalLong.empty();
    stage(batches::startLastLot);
    return batches.takeGroup();
  }

  private boolean isLingering() {
    long linger = batches.lingerNanos();
    if (linger > 0 && lingerEnd.isEmpty()) {
      lingerEnd = OptionalLong.of(platform.nanos() + linger);
      platform.after(Duration.ofNanos(linger), this::wake);
    }
    return linger > 0 && lingerEnd.orElseThrow() - platform.nanos() > 0;
  }

  private void commitAndMeasure(List<Lot> group) {
    long start = platform.nanos();
    try {
      commit.accept(group);
    } catch (RuntimeException | Error thrown) {
      Refusal refusal = failure(thrown);
      WaitingBatches.batchesOf(group)
          .forEach(waiting -> waiting.receipt().completeExceptionally(refusal));
    }
    synchronized (this) {
      batches.committed(group, start, platform.nanos());
    }
  }

  /**
   * Refuses all that waits or comes later. The work in hand goes on, then {@code last} runs, and
   * then the result completes.
   */
  CompletableFuture<Boolean> close(Refusal reason, Runnable last) {
    Runnable refuse;
    synchronized (this) {
      if (closed.isPresent()) {
        return finished;
      }
      closed = Optional.of(reason);
      refuse = takeAll(reason);
      tasks.add(
          failed -> {
            if (failed.isEmpty()) {
              last.run();
            }
            finished.complete(failed.isEmpty());
          });
      wake();
    }
    refuse.run();
    return finished;
  }

  /** Empties the queue, and returns the step that tells those who waited. */
  private Runnable takeAll(Refusal reason) {
    List<Waiting> refused = batches.takeAll();
    List<Task> dropped = List.copyOf(tasks);
    tasks.clear();
    return () -> {
      refused.forEach(waiting -> waiting.receipt().completeExceptionally(reason));
      dropped.forEach(task -> task.run(Optional.of(reason)));
    };
  }
}
