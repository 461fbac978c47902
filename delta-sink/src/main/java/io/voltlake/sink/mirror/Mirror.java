package io.voltlake.sink.mirror;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.table.TableHandle;
import io.voltlake.sink.text.Relation;
import io.voltlake.sink.volt.VoltSettings;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one mirror, a step at a time. A step is a round, which applies the stream's new changes in
 * one commit, or a piece of a sync. It has no thread of its own, and may be stopped at any point.
 */
public final class Mirror implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Mirror.class);
  private static final Duration LOOK_FOR_CUTS = Duration.ofMillis(25);
  private static final Duration LOOK_WITHOUT_CUTS = Duration.ofSeconds(2);
  private static final Duration LOOK_FOR_ROWS = Duration.ofMillis(250);
  private static final Duration LEAST_PAUSE = Duration.ofMillis(10);

  /** What all the mirrors of a process share. */
  public record Environment(
      Optional<Database> database, Declarations declarations, CutFeed cuts, Executor merges) {}

  /** Where a table's key is found. */
  public interface Declarations {
    Optional<Relation> of(String table) throws IOException;
  }

  private final String name;
  private final TableHandle stream;
  private final MirrorTable table;
  private final Environment environment;
  private final Sync sync;
  private final Duration interval;
  private final boolean followsCuts;
  private final boolean takesEveryCut;
  private @Nullable FullMerge merge;
  private @Nullable MirroredTable source;
  private CutFeed.@Nullable Goal lastCut;
  private Instant nextLook = Instant.MIN;
  private long erasuresSeen;
  private boolean lastStepFailed;
  private volatile Optional<MirrorStatus> status = Optional.empty();

  public Mirror(String name, TableHandle stream, TableHandle mirror, Environment environment) {
    this.name = name;
    this.stream = stream;
    this.table = new MirrorTable(mirror);
    this.environment = environment;
    this.sync = new Sync(name, table);
    Settings settings = mirror.settings();
    this.interval = settings.get(MirrorSettings.INTERVAL);
    this.followsCuts = environment.database().isPresent() && MirrorSettings.followsCuts(settings);
    this.takesEveryCut = interval.compareTo(settings.get(VoltSettings.CUT_INTERVAL)) <= 0;
  }

  /** The name under which a lake knows a stream's mirror. */
  public static String tableOf(String stream) {
    return new TableId(stream, TableId.Kind.MIRROR).name();
  }

  /** Empty until the mirror exists. Safe for any thread. */
  public Optional<MirrorStatus> status() {
    return status;
  }

  /** Does the next piece of work, and returns how long to wait before the one after. */
  public Duration step() throws IOException {
    Instant started = stream.clock().instant();
    // Cuts are read before the stream's table, which therefore holds all their rows.
    Goals goals = new Goals(followsCuts ? environment.cuts().recent(name) : List.of(), followsCuts);
    Optional<CutFeed.Goal> cut = goals.forRound(takesEveryCut ? Duration.ZERO : interval, lastCut);
    if (started.isBefore(nextLook) && cut.isEmpty()) {
      return LOOK_FOR_CUTS;
    }
    nextLook = Instant.MIN;
    // A step can fail on a file that a purge or an operator deleted. Only the logs tell of that.
    if (lastStepFailed) {
      table.read(true);
      StreamView.of(stream, true);
    }
    lastStepFailed = true;
    Duration pause = work(started, goals, cut);
    lastStepFailed = false;
    return pause;
  }

  private Duration work(Instant started, Goals goals, Optional<CutFeed.Goal> cut)
      throws IOException {
    // An erasure changes the stream's table and then marks the mirror, so we read them in reverse.
    Optional<TableState> existing = table.read(false);
    long erasures = existing.map(found -> Progress.of(found).get(Progress.ERASURES)).orElse(0L);
    StreamView view = StreamView.of(stream, erasures != erasuresSeen);
    erasuresSeen = erasures;
    Database database = environment.database().orElse(null);
    if (database == null && view.ownColumns().isEmpty()) {
      MirroredTable.keyOf(name, stream.settings(), environment.declarations().of(name));
      return LOOK_FOR_ROWS;
    }
    // The columns are looked up after the cut, so no change to them from before it is missed.
    if (source == null || !sync.isPaging()) {
      source = describe(view, existing);
    }
    TableState state =
        existing.isPresent()
            ? existing.get()
            : table.create(source.layout(), database == null ? Doubt.NONE : Doubt.NEW);
    view = existing.isPresent() ? view : StreamView.of(stream, true);
    report(state, Progress.of(state).position());
    if (database != null && Progress.of(state).doubt() != Doubt.NONE) {
      endMerge();
      return sync.advance(database, source, state, view, goals);
    } else if (Progress.of(state).hasStagedSync()
        && sync.publish(
            state, view, database == null ? goals : goals.within(database.glance(name)))) {
      return Duration.ZERO;
    }
    boolean done =
        database == null
            ? followAlone(source.layout(), state, view)
            : follow(database, source.layout(), state, view, cut);
    return done ? rest(started) : Duration.ZERO;
  }

  /** While a table cannot be mirrored its rows may change unseen, so a sync must follow. */
  private MirroredTable describe(StreamView view, Optional<TableState> mirror) throws IOException {
    try {
      return MirroredTable.describe(name, stream.settings(), environment, view);
    } catch (Refusal unfit) {
      if (environment.database().isPresent() && mirror.isPresent()) {
        sync.distrust(Progress.of(mirror.get()), Doubt.UNFIT);
      }
      throw unfit;
    }
  }

  /** Ends a round. With cuts, VoltDB is looked at now and then even if none comes. */
  private Duration rest(Instant started) throws IOException {
    tidy();
    if (followsCuts) {
      nextLook = started.plus(Collections.max(List.of(interval, LOOK_WITHOUT_CUTS)));
      return LOOK_FOR_CUTS;
    }
    return Collections.max(
        List.of(LEAST_PAUSE, interval.minus(Duration.between(started, stream.clock().instant()))));
  }

  /** A round with VoltDB to ask. False if the next step should follow at once. */
  private boolean follow(
      Database database,
      Layout wanted,
      TableState state,
      StreamView view,
      Optional<CutFeed.Goal> cut)
      throws IOException {
    Position now = database.glance(name);
    Doubt doubt = Doubts.of(state, wanted, view, Optional.of(now));
    if (doubt != Doubt.NONE) {
      return raise(doubt, state);
    }
    Position from = Progress.of(state).position();
    Position goal =
        followsCuts
            ? cut.map(next -> next.position().within(now)).filter(Position::whole).orElse(null)
            : view.reach(from).within(now);
    if (goal != null && goal.life() == from.life() && goal.includes(from)) {
      long version = state.version();
      if (!goal.last().equals(from.last()) || (goal.whole() && !from.whole())) {
        Outcome outcome = round(state, Layout.of(state.definition()), view, from, goal, Doubt.NONE);
        if (outcome != Outcome.COMMITTED) {
          return outcome == Outcome.ROWS_ABSENT && raise(Doubt.GAP, state);
        }
        version = table.committedVersion();
      }
      if (cut.isPresent()) {
        environment.cuts().reached(name, cut.get().id(), version);
        report(state, goal);
      }
    }
    lastCut = cut.orElse(lastCut);
    return true;
  }

  /** A round with only the stream's table to go by. False as for {@link #follow}. */
  private boolean followAlone(Layout wanted, TableState state, StreamView view) throws IOException {
    Progress progress = Progress.of(state);
    Doubt found = Doubts.found(state, wanted, view, Optional.empty());
    boolean spoilt = found != Doubt.NONE;
    boolean synced = !progress.canBeRebuiltFrom(view);
    if (spoilt && synced) {
      // Some of its rows came from VoltDB or have expired, so the stream's table cannot make it
      // again.
      return progress.doubt() != Doubt.NONE || raise(found, state);
    }
    boolean anew = !synced && (spoilt || progress.hasOtherGapsIn(view));
    Position from = anew ? Position.START : progress.position();
    Position goal = view.reach(from);
    Doubt fresh = Doubts.ofApplying(view, from, goal);
    Doubt doubt = anew || fresh != Doubt.NONE ? fresh : progress.doubt();
    return (!anew
            && goal.last().equals(from.last())
            && wanted.equals(Layout.of(state.definition())))
        || round(state, wanted, view, from, goal, doubt) == Outcome.COMMITTED;
  }

  private enum Outcome {
    COMMITTED,
    OVERTAKEN,
    ROWS_ABSENT
  }

  /** Applies each key's last change between two positions. From the start, it replaces all rows. */
  private Outcome round(
      TableState state, Layout layout, StreamView view, Position from, Position to, Doubt doubt)
      throws IOException {
    try (Sorter changes = new Sorter();
        Edit edit = new Edit(table, state, layout, from.last().isEmpty())) {
      if (!view.read(from, to, layout, changes::add) && environment.database().isPresent()) {
        return Outcome.ROWS_ABSENT;
      }
      for (KeyGroups key = new KeyGroups(changes.sorted()); key.advance(); ) {
        KeyIndex.Search stored = edit.seek(key.any());
        if (to.whole() || stored == null || !key.areOlderThan(stored)) {
          edit.put(key.afterChanges());
        }
      }
      FullMerge running = merge;
      if (!edit.commit(
          Progress.of(state).movedTo(to, view, doubt),
          file -> running != null && running.reads(file))) {
        return Outcome.OVERTAKEN;
      }
    }
    report(table.read(false).orElseThrow(), to);
    return Outcome.COMMITTED;
  }

  private boolean raise(Doubt doubt, TableState state) throws IOException {
    if (table.note(Progress.of(state)::equals, Progress.doubting(doubt))) {
      report(table.read(false).orElseThrow(), Position.START);
      LOG.warn(
          "The mirror of {} is out of step: {}. {}",
          name,
          doubt.cause(),
          environment.database().isPresent()
              ? "Syncing it with VoltDB."
              : "Set volt.servers, or run voltlake sync.");
    }
    return false;
  }

  /** Starts or finishes the full merge that a mirror with deletion vectors needs now and then. */
  private void tidy() throws IOException {
    TableState state = table.read(false).orElseThrow();
    if (!table.marksRows() || MirrorTable.wasChangedByOthers(state)) {
      endMerge();
    } else if (merge == null) {
      List<MirrorFile> due = MergePolicy.fullMerge(table.files().of(state));
      merge =
          due.isEmpty()
              ? null
              : new FullMerge(table.handle(), state.definition(), due, environment.merges());
    } else if (merge.isDone()) {
      try {
        merge.commit(table, state);
      } finally {
        endMerge();
      }
    }
  }

  private void endMerge() {
    if (merge != null) {
      merge.close();
      merge = null;
    }
  }

  /** A mirror whose stream is idle is as of cuts that are later than its last commit. */
  private void report(TableState state, Position reached) {
    MirrorStatus stored = MirrorStatus.of(name, state.slots());
    Optional<Instant> asOf =
        Stream.of(MirrorStatus.timeOf(reached), status.flatMap(MirrorStatus::asOf))
            .flatMap(Optional::stream)
            .max(Comparator.naturalOrder())
            .filter(time -> stored.inStep() && reached.whole());
    status =
        Optional.of(
            new MirrorStatus(name, stored.cause(), asOf, stored.inStep() ? 0 : sync.rowsRead()));
  }

  @Override
  public void close() throws IOException {
    endMerge();
    table.close();
  }
}
