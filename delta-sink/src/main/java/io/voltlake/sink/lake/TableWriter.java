package io.voltlake.sink.lake;

import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Committer;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Role;
import io.voltlake.sink.commit.Staged;
import io.voltlake.sink.commit.Stager;
import io.voltlake.sink.commit.Table;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.delta.DeltaTableLog;
import io.voltlake.sink.delta.EarlierMigrations;
import io.voltlake.sink.lake.WaitingBatches.Lot;
import io.voltlake.sink.maintenance.Housekeeper;
import io.voltlake.sink.maintenance.OpenTable;
import io.voltlake.sink.parquet.ParquetFiles;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Owns one table's committer, and lets ingest and housekeeping use it one at a time. */
final class TableWriter {
  /** What the tables of one lake share. {@code fenced} is given the epoch of any later owner. */
  record Shared(
      Settings settings,
      Role role,
      TableStores stores,
      Platform platform,
      EncodingBudget encoding,
      LakeObserver observer,
      LongConsumer fenced) {}

  private static final Logger LOG = LoggerFactory.getLogger(TableWriter.class);

  /** The least time from a commit or a reading of the log to the next reading while idle. */
  private static final Duration IDLE_REFRESH = Duration.ofSeconds(5);

  private final TableId id;
  private final Shared shared;
  private final Platform platform;
  private final InstantSource clock;
  private final String recordKey;
  private final TurnQueue queue;
  private final TableReporter reporter;
  private volatile @Nullable Opened opened;
  private volatile Optional<Stager> stager = Optional.empty();
  private volatile boolean maintained;
  private volatile boolean mayHaveMoved = true;
  private volatile Instant nextRefresh = Instant.MIN;

  TableWriter(TableId id, Shared shared) {
    this.id = id;
    this.shared = shared;
    this.platform = shared.platform();
    this.clock = platform.clock();
    this.recordKey = new TableLayout(shared.settings(), id).recordKey();
    this.queue = new TurnQueue(platform, () -> stager, this::commit);
    this.reporter = new TableReporter(id.name(), shared.observer(), clock);
    this.maintained = !(shared.role() instanceof Role.Guest);
  }

  CompletableFuture<Receipt> submit(Batch batch) {
    return queue.add(batch);
  }

  /**
   * An owner claims the table first, so that no earlier owner can commit more progress afterwards.
   */
  CompletableFuture<Map<String, Long>> progress() {
    return schedule(
        table -> {
          table.catchUpAndClaim();
          return table.guarded.state().isEmpty()
              ? Map.of()
              : table.committer.writableState().progress();
        });
  }

  OpenTable open() throws IOException {
    return Lake.await(schedule(table -> table));
  }

  /** Completes when the table has been tried. A failure is reported, and ticks try again. */
  CompletableFuture<Boolean> claim() {
    CompletableFuture<Boolean> claimed = platform.newFuture();
    queue.add(closed -> claimed.complete(closed.isEmpty() && refresh(true)));
    return claimed;
  }

  /** Claims and maintains the table if it is idle; a busy one does both as it commits. */
  void tick() {
    if (queue.isIdle()) {
      queue.add(
          closed -> {
            if (closed.isEmpty()) {
              if (isQuiet()) {
                refresh(mayHaveMoved || !isRemote());
              }
              saveRecord(false);
            }
          });
    }
  }

  private boolean isQuiet() {
    return maintained && clock.instant().isAfter(nextRefresh);
  }

  private boolean isRemote() {
    Opened table = opened;
    return table != null && table.store.localPath("").isEmpty();
  }

  /** Whether the table reads its log only when {@link IdleWatch} says that it may have moved. */
  boolean needsWatching() {
    return isQuiet() && isRemote();
  }

  void mayHaveMoved() {
    mayHaveMoved = true;
  }

  String recordKey() {
    return recordKey;
  }

  /** Starts the housekeeping that is due. Unless it is to {@code read}, it makes no request. */
  private boolean refresh(boolean read) {
    if (read) {
      mayHaveMoved = false;
    }
    try {
      return run(table -> read && table.catchUpAndClaim());
    } catch (Refusal refusal) {
      mayHaveMoved = true;
      reporter.failed(refusal);
      return false;
    } finally {
      if (read) {
        nextRefresh = clock.instant().plus(IDLE_REFRESH);
      }
    }
  }

  /** The record may lag, so a failure to write it refuses no rows. */
  private void saveRecord(boolean now) {
    Opened table = opened;
    try {
      if (table != null && now) {
        table.guarded.save();
      } else if (table != null) {
        table.guarded.saveIfDue(platform);
      }
    } catch (IOException failure) {
      LOG.debug("The lake's record of {} is not up to date", id.name(), failure);
    }
  }

  /** Completes once the work in hand is done. */
  CompletableFuture<Boolean> close(Refusal reason) {
    CompletableFuture<Boolean> finished = queue.close(reason, () -> saveRecord(true));
    Opened table = opened;
    if (table != null) {
      table.chores.release();
    }
    return finished;
  }

  private void commit(List<Lot> lots) {
    List<TurnQueue.Waiting> group = WaitingBatches.batchesOf(lots);
    long start = platform.nanos();
    maintained = true;
    nextRefresh = clock.instant().plus(IDLE_REFRESH);
    try {
      List<Receipt> receipts = run(table -> table.publish(lots));
      reporter.committed(group, receipts, Duration.ofNanos(platform.nanos() - start));
      for (int i = 0; i < group.size(); i++) {
        group.get(i).receipt().complete(receipts.get(i));
      }
      saveRecord(false);
    } catch (Refusal | RuntimeException | Error failure) {
      stager = Optional.empty();
      mayHaveMoved = true;
      Refusal refusal = Refusal.of(failure);
      if (refusal.reason() == Refusal.Reason.INCOMPATIBLE && group.size() > 1) {
        // Only the batch at fault should wait.
        group.forEach(waiting -> commit(List.of(new Lot(List.of(waiting)))));
      } else {
        reporter.failed(refusal);
        group.forEach(waiting -> waiting.receipt().completeExceptionally(refusal));
      }
    }
  }

  private <T> CompletableFuture<T> schedule(Step<T> step) {
    CompletableFuture<T> result = platform.newFuture();
    queue.add(
        closed -> {
          try {
            if (closed.isPresent()) {
              throw closed.get();
            }
            result.complete(run(step));
          } catch (Refusal refusal) {
            result.completeExceptionally(refusal);
          }
        });
    return result;
  }

  /** Everything done with the table passes through here, in its turn. */
  private <T> T run(Step<T> step) throws Refusal {
    try {
      Opened table = opened;
      if (table == null) {
        table = new Opened();
        opened = table;
      }
      return table.run(step);
    } catch (IOException | RuntimeException | Error failure) {
      throw Refusal.of(failure);
    }
  }

  private interface Step<T> {
    T take(Opened table) throws IOException;
  }

  private final class Opened implements OpenTable {
    private final TableLayout layout = new TableLayout(shared.settings(), id);
    private final ObjectStore store;
    private final DeltaTableLog log;
    private final GuardedLog guarded;
    private final Committer committer;
    private final Housekeeper.Chores chores;
    private long checkpointable = -1;
    private boolean searchedForMigrations;

    Opened() throws IOException {
      store = shared.stores().of(id);
      log = new DeltaTableLog(store, clock);
      guarded = new GuardedLog(log, shared.stores(), id, clock);
      Table retracted = id.kind() == TableId.Kind.STREAM ? sideTable(TableId.Kind.RETRACTED) : null;
      committer =
          new Committer(
              layout.spec(),
              shared.role(),
              new Table(
                  guarded,
                  shared.encoding().limit(filesIn(store)),
                  null,
                  () -> sideTable(TableId.Kind.ERASED)),
              retracted,
              clock);
      chores = platform.housekeeper().choresOf(this);
    }

    /** Guarded too: without such a table, its rows would come back with the next repeat. */
    private Table sideTable(TableId.Kind kind) throws IOException {
      TableId side = new TableId(id.stream(), kind);
      ObjectStore where = shared.stores().of(side);
      return new Table(
          new GuardedLog(new DeltaTableLog(where, clock), shared.stores(), side, clock),
          filesIn(where));
    }

    private DataFiles filesIn(ObjectStore where) {
      return new ParquetFiles(where, layout.settings().get(LakeSettings.COMPRESSION));
    }

    <T> T run(Step<T> step) throws IOException {
      try {
        reportAndMaintain();
        T result = step.take(this);
        reportAndMaintain();
        return result;
      } catch (Refusal refusal) {
        if (refusal.reason() == Refusal.Reason.NOT_WRITER) {
          shared.fenced().accept(committer.state().epoch());
        }
        throw refusal;
      } catch (IOException failure) {
        explain(failure);
        throw failure;
      } catch (RuntimeException | Error unexpected) {
        log.reload(); // The state in memory may be half updated.
        throw unexpected;
      }
    }

    /**
     * If a failure came from the table's having gone backwards, throws the refusal that says so.
     */
    private void explain(IOException failure) throws Refusal {
      try {
        if (failure instanceof NoSuchFileException) {
          log.reload();
        } else if (!(failure.getCause() instanceof NoSuchFileException)) {
          return;
        }
        log.catchUp();
        guarded.state();
      } catch (Refusal cause) {
        throw cause;
      } catch (IOException second) {
        failure.addSuppressed(second);
      }
    }

    List<Receipt> publish(List<Lot> lots) throws IOException {
      List<Staged> parts = lots.stream().map(Lot::staged).toList();
      List<Receipt> receipts;
      try {
        receipts = committer.publish(parts);
      } catch (Refusal refusal) {
        if (refusal.reason() != Refusal.Reason.INCOMPATIBLE || !recordEarlierMigrations()) {
          throw refusal;
        }
        receipts = committer.publish(parts);
      }
      // Repeats come in long stretches, and staging them would fill the store with unused files.
      boolean fresh = receipts.stream().allMatch(receipt -> receipt.repeats() == 0);
      stager = fresh ? Optional.of(committer.stager()) : Optional.empty();
      return receipts;
    }

    /** Returns whether it found any. It may read the whole log, so it looks only once. */
    private boolean recordEarlierMigrations() throws IOException {
      if (searchedForMigrations || guarded.state().isEmpty()) {
        return false;
      }
      Map<String, String> found =
          EarlierMigrations.unrecorded(store, committer.writableState().definition());
      if (!found.isEmpty()) {
        committer.setProperties(found);
      }
      searchedForMigrations = true;
      return !found.isEmpty();
    }

    /** Returns whether this process is an owner at all. */
    boolean catchUpAndClaim() throws IOException {
      log.catchUp();
      boolean owns = !(shared.role() instanceof Role.Guest);
      if (owns) {
        committer.claim();
      }
      return owns;
    }

    private void reportAndMaintain() throws IOException {
      TableState state = guarded.state().orElse(null);
      if (state == null || !committer.isOurs(state)) {
        return;
      }
      reporter.saw(committer.table(), state);
      if (state.version() == log.lastCommitted() && state.version() != checkpointable) {
        checkpointable = state.version();
        chores.committed(state, log.segment());
      }
      if (maintained) {
        chores.tend(state);
      }
    }

    @Override
    public Optional<TableState> beside(TableId.Kind kind) throws IOException {
      return new DeltaTableLog(shared.stores().of(new TableId(id.stream(), kind)), clock).peek();
    }

    @Override
    public Settings settings() {
      return layout.settings();
    }

    @Override
    public ObjectStore store() {
      return store;
    }

    @Override
    public DataFiles files() {
      return filesIn(store); // Housekeeping has a budget of its own.
    }

    @Override
    public InstantSource clock() {
      return clock;
    }

    @Override
    public <T> T inTurn(Turn<T> turn) throws IOException {
      return Lake.await(schedule(table -> turn.take(committer, log)));
    }
  }
}
