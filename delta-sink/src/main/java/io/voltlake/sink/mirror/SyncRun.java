package io.voltlake.sink.mirror;

import io.voltlake.connector.row.Block;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.cut.IdleCuts;
import io.voltlake.sink.table.TableHandle;
import io.voltlake.sink.volt.VoltSettings;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** A sync that an operator asked for. It works beside the mirror's owner, or with none. */
public final class SyncRun implements Closeable {
  private static final Duration WAIT_FOR_ROWS = Duration.ofMillis(200);
  private static final Duration CUTS_OVERDUE = Duration.ofSeconds(10);

  /** Hears how a sync is getting on. */
  public interface Listener {
    /** {@code waiting} is true once the table is read, while the last changes reach the lake. */
    void progressed(long rowsRead, boolean waiting);
  }

  private final String name;
  private final TableHandle stream;
  private final MirrorTable table;
  private final Mirror.Environment environment;
  private final Database database;
  private final Listener listener;

  public SyncRun(
      String name,
      TableHandle stream,
      TableHandle mirror,
      Mirror.Environment environment,
      Listener listener) {
    this.name = name;
    this.stream = stream;
    this.table = new MirrorTable(mirror);
    this.environment = environment;
    this.database = environment.database().orElseThrow();
    this.listener = listener;
  }

  /** Returns once a sync is published. One that was under way is continued, not begun again. */
  public Repairs repair() throws IOException {
    Sync sync = new Sync(name, table);
    MirroredTable source = describe();
    Optional<TableState> existing = table.read(true);
    TableState state =
        existing.isPresent() ? existing.get() : table.create(source.layout(), Doubt.NEW);
    long earlier = Progress.of(state).publishedSync();
    StreamView view = StreamView.of(stream, true);
    Goals goals = new Goals(List.of(), true);
    while (Progress.of(state).publishedSync() == earlier) {
      if (!sync.isPaging()) {
        goals = goals();
        view = StreamView.of(stream, true);
        source = MirroredTable.describe(name, stream.settings(), environment, view);
      }
      Duration pause = sync.advance(database, source, state, view, goals);
      listener.progressed(sync.rowsRead(), Progress.of(state).hasStagedSync());
      sleep(pause);
      state = table.read(!sync.isPaging()).orElseThrow();
    }
    return Progress.of(state).repairs();
  }

  /** Counts what {@link #repair} would do, and writes nothing to the lake. */
  public Repairs compare() throws IOException {
    MirroredTable source = describe();
    Optional<TableState> mirror = table.read(true);
    Staging.Start start =
        Sync.start(database.barrier(name), source, mirror, StreamView.of(stream, true));
    try (Comparison comparison = new Comparison(source.layout())) {
      if (mirror.isPresent()) {
        comparison.addMirror(table, mirror.get());
      }
      long rows = readPages(source, comparison);
      Position end = database.barrier(name);
      while (true) {
        Goals goals = new Goals(goals().cuts(), false);
        StreamView view = StreamView.of(stream, true);
        Position now = database.glance(name);
        Optional<Position> goal = goals.within(now).including(end, start.from(), view);
        if (now.life() != start.from().life()
            || !now.includes(end)
            || !end.includes(start.from())) {
          throw interrupted(Doubt.RECOVERY);
        } else if (goal.isPresent()) {
          if (!comparison.addChanges(view, start.from(), goal.get())) {
            throw interrupted(Doubt.GAP);
          }
          return comparison.finish(start.inStep(), null);
        }
        listener.progressed(rows, true);
        sleep(WAIT_FOR_ROWS);
      }
    }
  }

  private long readPages(MirroredTable source, Comparison comparison) throws IOException {
    Pager pager = new Pager(database, name, source, stream.settings(), new byte[0]);
    long rows = 0;
    for (Block page = pager.next(); page.rows() > 0; page = pager.next()) {
      comparison.addPage(page);
      rows += page.rows();
      listener.progressed(rows, false);
      sleep(pager.pauseAfter(page));
    }
    return rows;
  }

  private IOException interrupted(Doubt doubt) {
    return new IOException(
        "while %s was being compared, %s. Run the command again.".formatted(name, doubt.cause()));
  }

  private MirroredTable describe() throws IOException {
    return MirroredTable.describe(
        name, stream.settings(), environment, StreamView.of(stream, true));
  }

  /** We wait for a cut only while some daemon is seen to publish them. */
  private Goals goals() throws IOException {
    List<CutFeed.Goal> cuts = environment.cuts().recent(name);
    Duration interval = stream.settings().get(VoltSettings.CUT_INTERVAL);
    Duration usualAge =
        stream.store().localPath("").isPresent()
            ? interval
            : interval.plus(IdleCuts.period(interval));
    Instant since = stream.clock().instant().minus(usualAge).minus(CUTS_OVERDUE);
    return new Goals(
        cuts,
        cuts.stream()
            .flatMap(cut -> MirrorStatus.timeOf(cut.position()).stream())
            .anyMatch(since::isBefore));
  }

  private static void sleep(Duration pause) throws InterruptedIOException {
    try {
      TimeUnit.NANOSECONDS.sleep(pause.toNanos());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }

  @Override
  public void close() throws IOException {
    table.close();
  }
}
