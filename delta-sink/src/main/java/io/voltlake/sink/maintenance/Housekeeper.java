package io.voltlake.sink.maintenance;

import io.voltlake.connector.wire.DaemonThreads;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.delta.LogSegment;
import io.voltlake.sink.parquet.FileNames;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the housekeeping of the tables that this process commits to. Each kind of work has a fixed
 * number of threads for all tables, which bounds its memory, and no kind waits for a slower one.
 * Small work mostly waits for the store and holds little, so it has many threads. Large work has
 * few.
 */
public final class Housekeeper implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(30);
  private static final Duration LOOK_AT_QUIET_TABLES = Duration.ofMinutes(1);
  private static final Duration LOOK_AT_BACKLOGS = Duration.ofSeconds(1);
  private static final long IDLE_THREAD_SECONDS = 5;

  private final List<ExecutorService> ownPools = new ArrayList<>();
  private final Executor quickCheckpoints;
  private final Executor slowCheckpoints;
  private final Executor quickMerges;
  private final Executor slowMerges;
  private final Executor quickVacuums;
  private final Executor slowVacuums;
  private final Executor logCleanUps;
  private final MergeBudget mergeBudget;
  private volatile boolean stopping;

  public Housekeeper() {
    quickCheckpoints = pool("checkpoint", 8);
    slowCheckpoints = pool("checkpoint-large", 2);
    quickMerges = pool("compact", 32);
    slowMerges = pool("compact-large", 1);
    quickVacuums = pool("vacuum", 16);
    slowVacuums = pool("vacuum-large", 3);
    // A log is deleted one entry at a time, so keeping up with many tables takes many threads.
    logCleanUps = pool("clean-log", 32);
    mergeBudget = MergeBudget.ofHeap(Runtime.getRuntime().maxMemory());
  }

  /** Runs all work on the caller's executor, which must not run it inside the table's turn. */
  public Housekeeper(Executor executor) {
    quickCheckpoints = executor;
    slowCheckpoints = executor;
    quickMerges = executor;
    slowMerges = executor;
    quickVacuums = executor;
    slowVacuums = executor;
    logCleanUps = executor;
    mergeBudget = MergeBudget.UNLIMITED;
  }

  private Executor pool(String name, int threads) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            IDLE_THREAD_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            DaemonThreads.named("voltlake-" + name));
    pool.allowCoreThreadTimeOut(true);
    ownPools.add(pool);
    return pool;
  }

  public Chores choresOf(OpenTable table) {
    return new Chores(table);
  }

  /** Lets checkpoints finish, and abandons the rest. */
  @Override
  public void close() {
    stopping = true;
    ownPools.forEach(ExecutorService::shutdown);
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(5);
    try {
      for (ExecutorService pool : ownPools) {
        pool.awaitTermination(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private interface Work {
    void run() throws IOException;
  }

  /** One table's housekeeping. Its methods are called in the table's turn, and do not block. */
  public final class Chores {
    private final OpenTable table;
    private final Compaction compaction;
    private final boolean compacts;
    private final int checkpointInterval;
    private final Duration vacuumInterval;
    private final Task checkpoint = new Task("checkpoint");
    private final Task quickMerge = new Task("compact");
    private final Task slowMerge = new Task("compact");
    private final Task deleteFiles = new Task("vacuum");
    private final Task cleanLog = new Task("vacuum");
    private final Task expire = new Task("expire rows of");
    private final Optional<Expiry> expiry;
    private Instant nextExpiry = Instant.MIN;
    private final Vacuum vacuum;
    private Instant nextVacuum;
    private Instant nextLook = Instant.MIN;
    private long plannedVersion = -1;
    private boolean logIsSmall;
    private volatile boolean released;

    private Chores(OpenTable table) {
      this.table = table;
      this.compaction = new Compaction(table, this::isStopped, mergeBudget);
      this.vacuum = new Vacuum(table, this::isStopped);
      this.expiry = Expiry.of(table, this::isStopped);
      this.compacts = table.settings().get(MaintenanceSettings.COMPACTION);
      this.checkpointInterval = table.settings().get(MaintenanceSettings.CHECKPOINT_INTERVAL);
      this.vacuumInterval = table.settings().get(MaintenanceSettings.VACUUM_INTERVAL);
      this.nextVacuum = table.clock().instant().plus(vacuumInterval);
    }

    /** We have just committed the segment's version. */
    public void committed(TableState state, LogSegment segment) {
      logIsSmall = segment.isSmall();
      if (segment.length() >= checkpointInterval) {
        checkpoint.start(
            logIsSmall ? quickCheckpoints : slowCheckpoints,
            List.of(),
            () -> Checkpointing.write(table, segment, state.definition()));
      }
    }

    /** Starts whatever compaction and vacuum are due. */
    public void tend(TableState state) {
      Instant now = table.clock().instant();
      if (compacts
          && Compaction.appliesTo(state)
          && (state.version() != plannedVersion || now.isAfter(nextLook))) {
        plannedVersion = state.version();
        nextLook = now.plus(LOOK_AT_QUIET_TABLES);
        planMerges(state);
      }
      if (expiry.isPresent() && now.isAfter(nextExpiry)) {
        nextExpiry = now.plus(expiry.get().interval());
        if (expiry.get().isDue(state)) {
          expire.start(slowMerges, List.of(), expiry.get()::run);
        }
      }
      if (!vacuumInterval.isZero() && now.isAfter(nextVacuum)) {
        nextVacuum = now.plus(vacuumInterval);
        boolean quick = logIsSmall && !vacuum.expectsMuchGarbage();
        deleteFiles.start(quick ? quickVacuums : slowVacuums, List.of(), vacuum::deleteDueFiles);
        cleanLog.start(logCleanUps, List.of(), vacuum::cleanLogIfDue);
      }
    }

    public void release() {
      released = true;
    }

    private boolean isStopped() {
      return stopping || released;
    }

    private void planMerges(TableState state) {
      if (compaction.yieldsToBacklog(state.files().values())) {
        // The backlog may end with no further commit.
        nextLook = table.clock().instant().plus(LOOK_AT_BACKLOGS);
        return;
      }
      Set<DataFile> taken = new HashSet<>(quickMerge.files);
      taken.addAll(slowMerge.files);
      Map<Boolean, List<List<DataFile>>> byQuickness =
          compaction
              .due(
                  state.definition(),
                  state.files().values().stream()
                      .filter(file -> isOurs(file) && !taken.contains(file))
                      .toList())
              .stream()
              .collect(Collectors.partitioningBy(Compaction::isQuick));
      byQuickness.forEach(
          (quick, merges) -> {
            if (!merges.isEmpty()) {
              (quick ? quickMerge : slowMerge)
                  .start(
                      quick ? quickMerges : slowMerges,
                      merges.stream().flatMap(List::stream).toList(),
                      () -> mergeEach(state.definition(), merges));
            }
          });
    }

    /**
     * Another engine's file of a few megabytes can unpack to pages that fill the heap, and ingest
     * would end with it. Such files are left to {@code voltlake compact}, which has its own heap.
     */
    private static boolean isOurs(DataFile file) {
      return FileNames.createdMillis(file.key()).isPresent();
    }

    /** A file that cannot be read must not keep the table's other files from being merged. */
    private void mergeEach(TableDefinition definition, List<List<DataFile>> merges)
        throws IOException {
      IOException last = null;
      for (List<DataFile> inputs : merges) {
        try {
          if (!isStopped()) {
            compaction.merge(definition, inputs);
          }
        } catch (IOException failure) {
          last = failure;
        }
      }
      if (last != null) {
        throw last;
      }
    }

    /** Work of one kind, of which a table has at most one piece waiting or running. */
    private final class Task {
      private final String verb;
      private volatile List<DataFile> files = List.of();
      private volatile Instant freeFrom = Instant.MIN;

      Task(String verb) {
        this.verb = verb;
      }

      void start(Executor executor, List<DataFile> inputs, Work work) {
        if (isStopped() || table.clock().instant().isBefore(freeFrom)) {
          return;
        }
        freeFrom = Instant.MAX;
        files = inputs;
        try {
          executor.execute(() -> run(work));
        } catch (RejectedExecutionException closed) {
          LOG.debug("Stopped before a task could start", closed);
        } catch (RuntimeException | Error noThread) {
          finish(pauseAfter(noThread));
        }
      }

      private void run(Work work) {
        Instant next = Instant.MIN;
        try {
          work.run();
        } catch (IOException | RuntimeException | Error failure) {
          next = pauseAfter(failure);
        } finally {
          finish(next);
        }
      }

      /** Reports a failure, and returns when to try again. */
      private Instant pauseAfter(Throwable failure) {
        Refusal refusal = Refusal.of(failure);
        if (!isStopped() && refusal.reason() != Refusal.Reason.NOT_WRITER) {
          LOG.warn(
              "Cannot {} {}, and will try again: {}",
              verb,
              table.store().uri(""),
              refusal.getMessage());
        }
        return table.clock().instant().plus(PAUSE_AFTER_FAILURE);
      }

      private void finish(Instant next) {
        files = List.of();
        freeFrom = next;
      }
    }
  }
}
