package io.voltlake.sink.mirror;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Loads or repairs a mirror, a step at a time: it stages the table's pages, and then publishes the
 * difference in one commit. All that it has done is in the lake, so any process can finish it.
 */
final class Sync {
  private static final Logger LOG = LoggerFactory.getLogger(Sync.class);
  private static final long PART_BYTES = 4 << 20;
  private static final Duration PART_TIME = Duration.ofSeconds(2);
  private static final Duration WAIT_FOR_ROWS = Duration.ofMillis(200);

  private final String stream;
  private final MirrorTable table;
  private final InstantSource clock;
  private final List<Block> unstaged = new ArrayList<>();
  private @Nullable Staging staging;
  private @Nullable Pager pager;
  private Instant stageBy = Instant.MIN;

  Sync(String stream, MirrorTable table) {
    this.stream = stream;
    this.table = table;
    this.clock = table.handle().clock();
  }

  /** How many of the table's rows the open sync has read. */
  long rowsRead() {
    return (staging == null ? 0 : staging.rows()) + unstaged.stream().mapToLong(Block::rows).sum();
  }

  /** Takes the next step of the mirror's open sync, or begins one. Returns how long to wait. */
  Duration advance(
      Database database, MirroredTable source, TableState mirror, StreamView view, Goals goals)
      throws IOException {
    Progress progress = Progress.of(mirror);
    Staging open = open(progress);
    if (open == null || !open.start().source().equals(source.toString())) {
      begin(database, source, mirror, view);
    } else if (open.end().isEmpty()) {
      return readPage(database, source, open);
    } else if (!progress.hasStagedSync()) {
      table.note(latest -> latest.openSync() == open.id(), Map.of(Progress.SYNC_STAGED, open.id()));
    } else {
      Position now = database.glance(stream);
      if (publish(mirror, view, goals.within(now))) {
        return Duration.ZERO;
      }
      // The rows that it waits for will never come if the database has gone back since.
      if (now.life() != open.start().from().life() || !now.includes(open.end().orElseThrow())) {
        abandon(open, Doubt.RECOVERY);
      }
      return WAIT_FOR_ROWS;
    }
    return Duration.ZERO;
  }

  /** Whether the next step only reads a page, and so needs no fresh look at the table's columns. */
  boolean isPaging() {
    return !unstaged.isEmpty();
  }

  /** Records a doubt, and gives up any pages that were read before it. */
  void distrust(Progress progress, Doubt doubt) throws IOException {
    Staging open = open(progress);
    if (open != null) {
      abandon(open, doubt);
    } else if (progress.doubt() == Doubt.NONE) {
      table.note(progress::equals, Progress.doubting(doubt));
    }
  }

  private @Nullable Staging open(Progress progress) throws IOException {
    if (staging == null || staging.id() != progress.openSync()) {
      forgetPages();
      staging =
          progress.openSync() == 0
              ? null
              : Staging.open(table.handle().store(), progress.openSync()).orElse(null);
    }
    return staging;
  }

  private void forgetPages() {
    unstaged.clear();
    pager = null;
  }

  /** Where a sync's changes start: at the mirror if that is in step, else at VoltDB's position. */
  static Staging.Start start(
      Position now, MirroredTable source, Optional<TableState> mirror, StreamView view) {
    Optional<Position> trusted =
        mirror
            .filter(
                state -> Doubts.of(state, source.layout(), view, Optional.of(now)) == Doubt.NONE)
            .map(state -> Progress.of(state).position());
    Position from = trusted.orElse(now);
    Map<String, ColumnType> columns = new LinkedHashMap<>();
    source.layout().columns().forEach(column -> columns.put(column.name(), column.type()));
    return new Staging.Start(
        from,
        trusted.isPresent(),
        view.rewindsUpTo(from),
        source.toString(),
        columns,
        source.layout().key());
  }

  private void begin(Database database, MirroredTable source, TableState mirror, StreamView view)
      throws IOException {
    ObjectStore store = table.handle().store();
    long earlier = Progress.of(mirror).get(Progress.SYNC_BEGUN);
    long id = Math.max(clock.millis(), earlier + 1);
    if (Staging.begin(store, id, start(database.barrier(stream), source, Optional.of(mirror), view))
        && table.note(
            now -> now.get(Progress.SYNC_BEGUN) == earlier, Map.of(Progress.SYNC_BEGUN, id))) {
      Staging.clear(store, id - 1);
    }
  }

  private Duration readPage(Database database, MirroredTable source, Staging open)
      throws IOException {
    Instant started = clock.instant();
    if (pager == null) {
      pager = new Pager(database, stream, source, table.handle().settings(), open.bookmark());
    }
    if (unstaged.isEmpty()) {
      stageBy = started.plus(PART_TIME);
    }
    Pager reading = pager;
    Block page = reading.next();
    unstaged.add(page);
    if (page.rows() == 0
        || started.isAfter(stageBy)
        || unstaged.stream().mapToLong(Block::sizeInBytes).sum() >= PART_BYTES) {
      // Unless these pages become the next part, reading must go on from the last part there is.
      List<Block> pages = List.copyOf(unstaged);
      forgetPages();
      if (open.add(pages, reading.bookmark(), page.rows() == 0 ? database.barrier(stream) : null)) {
        pager = reading;
      }
    }
    return reading.pauseAfter(page).minus(Duration.between(started, clock.instant()));
  }

  /** Publishes or abandons the staged sync. False if it must wait for rows to reach the lake. */
  boolean publish(TableState mirror, StreamView view, Goals goals) throws IOException {
    Progress progress = Progress.of(mirror);
    Staging open = open(progress);
    if (open != null && open.end().isEmpty()) {
      open.catchUp();
    }
    if (open == null || open.end().isEmpty()) {
      return restart(progress.openSync(), Map.of());
    }
    Staging.Start start = open.start();
    Position end = open.end().orElseThrow();
    // A mirror that went on with its rounds meanwhile must not move back.
    boolean inStep = start.inStep() && progress.doubt() == Doubt.NONE;
    Position goal =
        goals
            .including(inStep ? end.orLater(progress.position()) : end, start.from(), view)
            .orElse(null);
    if (end.life() != start.from().life()
        || !end.includes(start.from())
        || view.rewindsUpTo(start.from()) != start.rewinds()) {
      return abandon(open, Doubt.RECOVERY);
    } else if (goal == null) {
      return false;
    }
    return publish(open, mirror, view, goal, inStep);
  }

  private boolean publish(
      Staging open, TableState mirror, StreamView view, Position goal, boolean inStep)
      throws IOException {
    Staging.Start start = open.start();
    try (Comparison comparison = new Comparison(start.layout())) {
      if (!comparison.addChanges(view, start.from(), goal)) {
        return view.hasLost(start.from(), goal) && abandon(open, Doubt.GAP);
      } else if (!open.read(comparison::addPage)) {
        return restart(open.id(), Map.of());
      }
      comparison.addMirror(table, mirror);
      // After a resize, even the rows that are right name the wrong partition.
      int partitions = open.end().orElseThrow().last().size();
      boolean keepsFiles =
          start.layout().canKeepFilesOf(Layout.of(mirror.definition()))
              && !MirrorTable.wasChangedByOthers(mirror)
              && Progress.of(mirror).get(Progress.PARTITIONS) == partitions;
      try (Edit edit = new Edit(table, mirror, start.layout(), !keepsFiles)) {
        Repairs repairs = comparison.finish(inStep, edit);
        Map<String, Long> slots = Progress.of(mirror).movedTo(goal, view, Doubt.NONE);
        slots.putAll(Progress.published(open.id(), partitions, repairs));
        if (edit.commit(slots, file -> false)) {
          LOG.info(
              "Synced the mirror of {}: {} rows added, {} changed and {} removed",
              stream,
              repairs.added(),
              repairs.changed(),
              repairs.removed());
          Staging.clear(table.handle().store(), open.id());
        }
      }
    }
    return true;
  }

  private boolean abandon(Staging open, Doubt doubt) throws IOException {
    LOG.warn("The sync of {} must start again: {}", stream, doubt.cause());
    return restart(open.id(), Progress.doubting(doubt));
  }

  /** Moves the open sync on to an id that has no files, so that whoever comes next begins anew. */
  private boolean restart(long id, Map<String, Long> more) throws IOException {
    Map<String, Long> slots = new HashMap<>(more);
    slots.put(Progress.SYNC_BEGUN, id + 1);
    table.note(now -> now.openSync() == id, slots);
    return true;
  }
}
