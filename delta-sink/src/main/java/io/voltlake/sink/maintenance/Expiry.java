package io.voltlake.sink.maintenance;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.sink.commit.Change;
import io.voltlake.sink.commit.Committer;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.ErasedRows;
import io.voltlake.sink.commit.ExpiredRuns;
import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.Ledger;
import io.voltlake.sink.commit.Slots;
import io.voltlake.sink.commit.Table;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.table.Revision;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Drops the rows of a stream's table that are older than {@code retention.rows}. The commit that
 * removes them also records their identities, so a replay does not bring them back.
 */
public final class Expiry {
  /** One commit takes about this many rows, which bounds its memory and its log entry. */
  private static final long MAX_ROWS = 50_000_000;

  private static final int MAX_FILES = 1000;
  private static final int MAX_LOST_RACES = 10;

  private static final List<Duration> STEPS =
      List.of(
          Duration.ofDays(1), Duration.ofHours(1), Duration.ofMinutes(1), Duration.ofSeconds(1));

  /** The rows that no mirror needs any more. */
  interface Applied {

    boolean includes(long partition, long sequence, long micros);
  }

  private static final Logger LOG = LoggerFactory.getLogger(Expiry.class);

  private final OpenTable table;
  private final BooleanSupplier stopping;
  private final Duration retention;
  private final Duration step;

  private Expiry(OpenTable table, BooleanSupplier stopping, Duration retention) {
    this.table = table;
    this.stopping = stopping;
    this.retention = retention;
    this.step =
        STEPS.stream()
            .filter(each -> each.multipliedBy(10).compareTo(retention) <= 0)
            .findFirst()
            .orElse(Duration.ofSeconds(1));
  }

  /** Empty if the stream's rows stay for ever. */
  public static Optional<Expiry> of(OpenTable table, BooleanSupplier stopping) {
    return table
        .settings()
        .find(MaintenanceSettings.ROW_RETENTION)
        .map(time -> new Expiry(table, stopping, time));
  }

  /**
   * The export time, in microseconds, before which rows expire. It moves in steps, so that a file
   * is rewritten seldom. With ten days or more the step is a day, and daily partitions go whole.
   */
  private long horizon() {
    long millis = table.clock().millis() - retention.toMillis();
    return (millis - Math.floorMod(millis, step.toMillis())) * 1000;
  }

  /** How long to leave between two runs. */
  Duration interval() {
    return Collections.min(List.of(step, Duration.ofMinutes(10)));
  }

  /** Whether a table's statistics show rows that are past their time. */
  boolean isDue(TableState state) {
    long horizon = horizon();
    return TableId.of(state.definition()).kind() == TableId.Kind.STREAM
        && state.files().values().stream().anyMatch(file -> file.identities().earliest() < horizon);
  }

  /** Counts the rows that {@link #run} would drop. */
  public long count() throws IOException {
    Snapshot now = table.withCommitter(Snapshot::of);
    TableState state = now.state();
    Pass pass = new Pass(horizon(), applied(now.ledger()), Ledger.EMPTY);
    long rows = 0;
    for (DataFile file : isDue(state) ? state.files().values() : List.<DataFile>of()) {
      rows += pass.count(file);
    }
    return rows;
  }

  /** Drops what is due, oldest first, and returns the number of rows. */
  public long run() throws IOException {
    long horizon = horizon();
    long reached = Long.MIN_VALUE;
    long rows = 0;
    for (int lostRaces = 0; reached < horizon && lostRaces < MAX_LOST_RACES; ) {
      Snapshot now = table.withCommitter(Snapshot::of);
      if (!isDue(now.state())) {
        break;
      }
      Pass pass =
          new Pass(nextStop(now.state(), reached, horizon), applied(now.ledger()), now.ledger());
      pass.fillIn(now.erased());
      Revision revision = new Revision(table, Change.Purpose.EXPIRE, pass);
      if (revision.tryOn(now.state())) {
        rows += revision.rowsRemoved();
        reached = pass.before;
      } else {
        lostRaces++;
      }
    }
    return rows;
  }

  private Applied applied(Ledger ledger) throws IOException {
    Optional<TableState> mirror = table.beside(TableId.Kind.MIRROR);
    // Settings that say nothing of a mirror may be a command's, while the daemon's keep one.
    boolean stated = table.settings().withPrefix("").containsKey(MaintenanceSettings.MIRROR.key());
    if (stated ? !table.settings().get(MaintenanceSettings.MIRROR) : mirror.isEmpty()) {
      return (partition, sequence, micros) -> true;
    }
    Optional<Applied> applied = MirrorNeeds.of(mirror, ledger);
    if (applied.isEmpty()) {
      LOG.warn(
          "{}: no row expires until the mirror is in step. Run voltlake sync if that lasts. If this stream is to have no mirror, set mirror=false for it.",
          table.store().uri(""));
    }
    return applied.orElse((partition, sequence, micros) -> false);
  }

  private record Snapshot(TableState state, Ledger ledger, ErasedRows erased) {
    static Snapshot of(Committer committer) throws IOException {
      committer.table().log().catchUp();
      TableState state = committer.writableState().copy();
      return new Snapshot(state, committer.table().ledger(state), committer.table().erased(state));
    }
  }

  /** How far one commit goes. */
  private static long nextStop(TableState state, long reached, long horizon) {
    List<DataFile> oldestFirst =
        state.files().values().stream()
            .filter(
                file ->
                    file.identities().earliest() >= reached
                        && file.identities().earliest() < horizon)
            .sorted(Comparator.comparingLong(file -> file.identities().earliest()))
            .toList();
    long rows = 0;
    for (int i = 0; i < oldestFirst.size(); i++) {
      long start = oldestFirst.get(i).identities().earliest();
      if ((rows > MAX_ROWS || i >= MAX_FILES) && start > reached) {
        return start;
      }
      rows += oldestFirst.get(i).rows();
    }
    return horizon;
  }

  /** One commit's worth. */
  private final class Pass implements Revision.Editor {
    private final long before;
    private final Applied applied;
    private final ExpiredRuns runs;
    private boolean heldBack;
    private boolean dropsRows;

    Pass(long before, Applied applied, Ledger ledger) {
      this.before = before;
      this.applied = applied;
      this.runs = new ExpiredRuns(ledger);
    }

    /** Erased rows count as expired too, or each would split a run for ever. */
    void fillIn(ErasedRows erased) throws IOException {
      erased.read(range -> range.earliest() < before, block -> due(block, true));
    }

    long count(DataFile file) throws IOException {
      AtomicLong rows = new AtomicLong();
      if (file.identities().earliest() < before) {
        table
            .files()
            .read(
                file,
                IdentityRange.COLUMNS,
                range -> range.earliest() < before,
                block -> rows.addAndGet(due(block, false).cardinality()));
      }
      return rows.get();
    }

    @Override
    public boolean touches(DataFile file, TableDefinition definition) throws IOException {
      return count(file) > 0;
    }

    @Override
    public Block edit(Block rows) throws IOException {
      dropsRows = true;
      BitSet kept = due(rows, true);
      kept.flip(0, rows.rows());
      return rows.select(kept);
    }

    private BitSet due(Block block, boolean record) throws InterruptedIOException {
      if (stopping.getAsBoolean()) {
        throw new InterruptedIOException("stopping");
      }
      Block identities = IdentityRange.identitiesOf(block);
      ColumnVector partitions = identities.column(0);
      ColumnVector sequences = identities.column(1);
      ColumnVector times = identities.column(2);
      BitSet due = new BitSet();
      for (int row = 0; row < block.rows(); row++) {
        if (times.isNull(row) || times.getLong(row) >= before) {
          continue;
        }
        if (partitions.isNull(row) || sequences.isNull(row)) {
          due.set(row);
        } else if (applied.includes(
            partitions.getLong(row), sequences.getLong(row), times.getLong(row))) {
          due.set(row);
          if (record) {
            runs.add(partitions.getLong(row), sequences.getLong(row), times.getLong(row));
          }
        } else {
          heldBack = true;
        }
      }

      return due;
    }

    @Override
    public TableDefinition define(TableDefinition current) {
      return dropsRows ? current.atFormat2() : current;
    }

    @Override
    public Map<String, Long> slots(Committer committer, Revision.Swap swap) throws IOException {
      TableState state = committer.state();
      Table stored = committer.table();
      Map<String, Long> slots = new HashMap<>();
      slots.put(Slots.EXPIRED, state.expiredRows() + swap.rowsRemoved());
      slots.put(
          Slots.EXPIRED_LEDGER,
          stored.log().writeLedger(runs.addTo(stored.expired(state)), committer.creationTime()));
      if (!heldBack) {
        slots.put(
            Slots.EXPIRED_BEFORE,
            Math.max(before, state.slots().getOrDefault(Slots.EXPIRED_BEFORE, before)));
      }
      return slots;
    }
  }
}
