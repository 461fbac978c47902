package io.voltlake.sink.cut;

import io.voltlake.sink.cut.ExportStatistics.Replica;
import io.voltlake.sink.cut.WaitingCut.Handed;
import io.voltlake.sink.cut.WaitingCut.Handover;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Takes cuts, holds them until the lake has their rows, and publishes them in order. For one thread
 * at a time. After any failure it is safe to call again.
 *
 * <p>A table that has every number up to a position proves too little, because the rows under those
 * numbers may be from before a recovery, or from a node that was cut off. So a cut waits until
 * VoltDB has handed over its own rows and any queue has been read that far. Only then does the
 * ledger show what is missing and what was replaced.
 */
public final class Cutter {
  static final int MAX_WAITING = 256;

  /** A second barrier finds the buffers nearly empty, so it is quicker and easier to prove. */
  private static final int ATTEMPTS = 3;

  private final Database database;
  private final Tables tables;
  private final Predicate<String> included;
  private final List<WaitingCut> waiting = new ArrayList<>();
  private final IdleCuts idleCuts;
  private Optional<Cut> newest = Optional.empty();

  /** The last cut that we published or skipped. Its positions are those of {@link #newest}. */
  private Optional<WaitingCut> lastReached = Optional.empty();

  private Duration idleFor = Duration.ZERO;
  private boolean newestIsKnown;
  private long lastNumber;
  private Map<String, String> heldBy = Map.of();
  private Optional<String> problem = Optional.empty();
  private long dropped;

  /**
   * @param included says which of VoltDB's streams the cuts cover
   * @param interval how often the caller takes a cut
   */
  public Cutter(Database database, Tables tables, Predicate<String> included, Duration interval) {
    this.idleCuts = new IdleCuts(interval);
    this.database = database;
    this.tables = tables;
    this.included = included;
  }

  /** Finds VoltDB's position now. Returns whether it was exact, and now waits to be published. */
  public boolean take(Instant now) throws IOException {
    ExportLayout layout = database.layout();
    for (int attempt = 1; ; attempt++) {
      ExportStatistics before = statistics();
      if (before.replicas().isEmpty()) {
        problem = Optional.of("VoltDB exports no stream for cuts to cover");
        return false;
      }
      database.barrier();
      ExportStatistics after = statistics();
      database.fence();
      Exactness.Verdict verdict = Exactness.judge(layout, before, after, statistics());
      if (verdict instanceof Exactness.Exact exact
          && (attempt > 1 || exact.mayHaveFilledBlock().isEmpty())) {
        // Whichever clock a reader goes by, the barrier ran after this time.
        long barrier = before.clocks().getMin();
        hold(new WaitingCut(layout, exact, after, min(now, instant(barrier)), barrier));
        problem = Optional.empty();
        return true;
      } else if (verdict instanceof Exactness.Unproved unproved && attempt == ATTEMPTS) {
        drop(unproved.reason());
        return false;
      }
    }
  }

  /** Reads where the last writer left off, unless that is known already. */
  public void resume() throws IOException {
    if (!newestIsKnown) {
      newest = tables.newestCut();
      newestIsKnown = true;
    }
  }

  /** Publishes the waiting cuts that the lake has reached, given fresh statistics. */
  public void publishReady(ExportStatistics now) throws IOException {
    resume();
    dropUndone(now);
    noteHandovers(now.bySource());
    heldBy = Map.of();
    while (!waiting.isEmpty() && heldBy.isEmpty()) {
      heldBy = heldInVoltDb(waiting.get(0), now);
      if (heldBy.isEmpty()) {
        tryFirst();
      }
    }
  }

  public boolean isWaiting() {
    return !waiting.isEmpty();
  }

  /** For how long after the newest cut further ones were taken, and skipped as mere repeats. */
  public Duration idleFor() {
    return idleFor;
  }

  public CutStatus status() {
    return new CutStatus(newest, heldBy, problem, dropped);
  }

  private ExportStatistics statistics() throws IOException {
    return database.statistics().only(included);
  }

  /** In a long backlog, the cuts that would be permanent are the last to be given up. */
  private void hold(WaitingCut cut) {
    if (waiting.size() == MAX_WAITING) {
      int spare = MAX_WAITING - 1;
      while (spare > 1
          && !Cut.inSamePeriod(
              waiting.get(spare - 1).completeThrough, waiting.get(spare).completeThrough)) {
        spare--;
      }
      waiting.remove(spare);
    }
    waiting.add(cut);
  }

  private void dropUndone(ExportStatistics now) {
    for (WaitingCut cut : List.copyOf(waiting)) {
      if (cut.isUndoneBy(now)) {
        waiting.remove(cut);
        drop("VoltDB recovered, or began a stream again, before the lake reached the cut");
      }
    }
  }

  private void noteHandovers(Map<Source, List<Replica>> now) throws IOException {
    Map<String, Optional<Predicate<Map<String, Long>>>> ends = new HashMap<>();
    for (WaitingCut cut : waiting) {
      for (String stream : cut.streams()) {
        Handed known = cut.handed.get(stream);
        Handover how = cut.handover(stream, now);
        if (how.compareTo(known == null ? Handover.UNDER_WAY : known.how()) > 0) {
          if (!ends.containsKey(stream)) {
            ends.put(stream, tables.endOfQueue(stream));
          }
          cut.handed.put(stream, new Handed(how, ends.getOrDefault(stream, Optional.empty())));
        }
      }
    }
  }

  private static Map<String, String> heldInVoltDb(WaitingCut cut, ExportStatistics now) {
    Map<String, String> held = new TreeMap<>();
    for (String stream : cut.streams()) {
      if (!cut.handed.containsKey(stream)) {
        boolean blocked = now.only(stream::equals).replicas().stream().anyMatch(Replica::blocked);
        held.put(
            stream,
            blocked
                ? "VoltDB's export is blocked at rows that no running node has. Rejoin the node that has them, or give them up with voltadmin export release"
                : "its rows are still in VoltDB's export queue");
      }
    }
    return held;
  }

  /** Publishes or drops the oldest waiting cut, or else says what holds it. */
  private void tryFirst() throws IOException {
    WaitingCut cut = waiting.get(0);
    Set<String> idle = lastReached.map(cut::idleSince).orElse(Set.of());
    Comparison comparison = new Comparison(cut, tables, newest, idle);
    heldBy = comparison.heldBy();
    if (!heldBy.isEmpty()) {
      return;
    }
    Optional<String> flaw = flaw(cut, comparison);
    if (flaw.isPresent()) {
      drop(flaw.get());
    } else if (newest.isEmpty() && isOvertakenAtTheStart()) {
      drop("another was published first");
      waiting.clear(); // They may all be older than that one.
      return;
    } else {
      lastReached = Optional.empty(); // After a failed commit, we cannot tell what is newest.
      publishUnlessIdle(numbered(cut, comparison.positions()), idle);
      lastReached = Optional.of(cut);
    }
    waiting.remove(0);
  }

  private boolean isOvertakenAtTheStart() throws IOException {
    newest = tables.beginCuts();
    return newest.isPresent();
  }

  private Optional<String> flaw(WaitingCut cut, Comparison comparison) throws IOException {
    // Asked after the tables were read, so that they hold no row of a later database or stream.
    if (!database.layout().version().equals(cut.layout.version()) || cut.isUndoneBy(statistics())) {
      return Optional.of("VoltDB recovered or changed its schema before the lake reached the cut");
    } else if (comparison.positions().isEmpty()) {
      return Optional.of("none of the streams that VoltDB exports comes to this lake");
    }
    return comparison
        .mayHaveFilledBlock()
        .map(source -> source + " may have filled a whole block during the barrier");
  }

  private Cut numbered(WaitingCut ready, List<Cut.Position> positions) {
    long number = Math.max(lastNumber, newest.map(Cut::number).orElse(0L)) + 1;
    Instant through =
        Collections.max(
            List.of(ready.completeThrough, newest.map(Cut::completeThrough).orElse(Instant.MIN)));
    Instant started = instant(ready.atBarrier.databaseStarted());
    long missing = positions.stream().mapToLong(Cut.Position::missingRows).sum();
    boolean whole =
        missing == 0 && positions.stream().allMatch(position -> position.rolledBackRows() == 0);
    boolean routine =
        newest
            .filter(last -> Cut.inSamePeriod(last.completeThrough(), through))
            .filter(last -> last.databaseStarted().equals(started))
            .filter(last -> last.whole() == whole && last.missingRows() == missing)
            .isPresent();
    return new Cut(number, through, started, whole, !routine, positions);
  }

  private void publishUnlessIdle(Cut cut, Set<String> idle) throws IOException {
    Cut last = newest.orElse(null);
    Set<String> same = last == null ? Set.of() : cut.streamsThatRepeat(last, idle);
    boolean repeat =
        last != null
            && last.positions().size() == cut.positions().size()
            && cut.positions().stream().allMatch(position -> same.contains(position.stream()));
    if (last != null && repeat && idleCuts.canSkip(cut, last) && tables.isRemote()) {
      idleFor = Duration.between(last.completeThrough(), cut.completeThrough());
      return;
    }
    // Otherwise each idle mirror would commit to the cuts table after every cut, to say the same.
    Cut published =
        last == null || same.isEmpty()
            ? cut
            : cut.withMirrorVersionsOf(tables.withMirrorVersions(last), same);
    lastNumber = cut.number(); // A failed commit may yet land, so its number is never used again.
    tables.publish(published);
    newest = Optional.of(published);
    idleCuts.published(repeat);
    idleFor = Duration.ZERO;
  }

  private void drop(String reason) {
    dropped++;
    problem = Optional.of("a cut was dropped: " + reason);
  }

  private static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  private static Instant min(Instant ours, Instant voltDbs) {
    return ours.isBefore(voltDbs) ? ours.truncatedTo(ChronoUnit.MILLIS) : voltDbs;
  }
}
