package io.voltlake.sink.commit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Adds new runs to a partition's, and keeps the result small. Runs only ever grow. */
final class RunMerger {
  /** Runs kept apart in a partition, besides one for each timeline. */
  static final int MAX_RUNS = 64;

  static final int MAX_TIMELINES = 1000;

  /** Pauses in time that stay marked when rows come in no order; see {@link #merge}. */
  private static final int KEPT_PAUSES = 16;

  private RunMerger() {}

  /**
   * The merged runs, timeline by timeline and then by sequence number. Runs are not joined across
   * the newest pauses, which may yet turn out to have been recoveries.
   */
  static List<Run> merge(List<Run> held, List<Run> arrived, boolean inOrder) {
    List<Run> all = new ArrayList<>(held);
    List<Run> fresh = new ArrayList<>();
    arrived.forEach(run -> fresh.addAll(Redelivery.apply(all, run)));
    int heldCount = all.size();
    for (Run run : inOrder ? continued(all, fresh) : fresh) {
      if (!fillIn(all.subList(0, heldCount), run)) {
        all.add(run);
      }
    }
    List<List<Run>> timelines = new ArrayList<>();
    for (Timeline timeline : Timeline.split(all)) {
      for (List<Run> group : timeline.mergeableGroups()) {
        timelines.add(
            join(
                group,
                (lower, higher) ->
                    touch(lower, higher) && higher.earliest() - Timeline.PAUSE <= lower.latest()));
      }
    }
    long openFrom = endOfOldestKeptPause(timelines);
    timelines.replaceAll(
        runs ->
            join(runs, (lower, higher) -> touch(lower, higher) && higher.earliest() < openFrom));
    while (timelines.size() > MAX_TIMELINES) {
      Stream<Run> oldestTwo =
          Stream.concat(timelines.remove(0).stream(), timelines.get(0).stream());
      timelines.set(0, List.of(oldestTwo.reduce(Run::merge).orElseThrow()));
    }
    coarsen(timelines);
    return timelines.stream().flatMap(List::stream).toList();
  }

  /**
   * Where rows come in order, the next number continues the last run, whatever its time. Extends
   * that run in {@code held}, and returns the runs that do not continue it.
   */
  private static List<Run> continued(List<Run> held, List<Run> arrived) {
    if (join(arrived, Run::sharesNumbersWith).size() < arrived.size()) {
      return arrived; // Blocks from both sides of a recovery share this commit.
    }
    List<Run> runs = join(arrived, (lower, higher) -> higher.first() - 1 == lower.last());
    int last = held.size() - 1;
    if (last >= 0
        && !held.get(last).isAllDeleted()
        && !runs.isEmpty()
        && runs.get(0).first() - 1 == held.get(last).last()
        && held.subList(0, last).stream().noneMatch(older -> followsAtOnce(older, runs.get(0)))) {
      held.set(last, held.get(last).merge(runs.remove(0)));
    }
    return runs;
  }

  /**
   * No recovery is this quick. So if a newer run ends at the same number, an import brought it
   * ahead of the rows that VoltDB is still delivering.
   */
  private static boolean followsAtOnce(Run older, Run next) {
    return next.first() - 1 == older.last() && next.earliest() - Timeline.PAUSE <= older.latest();
  }

  /**
   * The time at which the oldest of the last few pauses ends. A pause is a time that no run has.
   */
  private static long endOfOldestKeptPause(List<List<Run>> timelines) {
    List<Long> ends = new ArrayList<>();
    long latest = Long.MIN_VALUE;
    for (Run run :
        timelines.stream()
            .flatMap(List::stream)
            .sorted(Comparator.comparingLong(Run::earliest))
            .toList()) {
      if (run.earliest() - Timeline.PAUSE > latest) {
        ends.add(run.earliest());
      }
      latest = Math.max(latest, run.latest());
    }
    return ends.size() > KEPT_PAUSES ? ends.get(ends.size() - KEPT_PAUSES) : Long.MIN_VALUE;
  }

  /** Rows that are late for a coarse run belong to it; they do not reuse its numbers. */
  private static boolean fillIn(List<Run> held, Run run) {
    for (int i = 0; i < held.size(); i++) {
      Run coarse = held.get(i);
      if (coarse.missing() >= run.rows()
          && coarse.first() < run.first()
          && run.last() < coarse.last()
          && run.earliest() >= coarse.earliest() - Timeline.PAUSE
          && run.latest() - Timeline.PAUSE <= coarse.latest()) {
        held.set(i, coarse.merge(run));
        return true;
      }
    }
    return false;
  }

  /** Higher numbers that are clearly older belong to a timeline whose start has not arrived yet. */
  private static boolean touch(Run lower, Run higher) {
    return higher.first() - 1 == lower.last()
        && lower.isAllDeleted() == higher.isAllDeleted()
        && higher.latest() >= lower.earliest() - Timeline.PAUSE;
  }

  /** Merges the narrowest neighbours first, so that long exact runs stay exact. */
  private static void coarsen(List<List<Run>> timelines) {
    while (true) {
      long[] widths =
          timelines.stream()
              .flatMapToLong(
                  runs ->
                      IntStream.range(1, runs.size())
                          .mapToLong(i -> width(runs.get(i - 1), runs.get(i))))
              .sorted()
              .toArray();
      if (widths.length <= MAX_RUNS) {
        return;
      }
      long widest = widths[widths.length - MAX_RUNS - 1];
      timelines.replaceAll(runs -> join(runs, (lower, higher) -> width(lower, higher) <= widest));
    }
  }

  private static long width(Run lower, Run higher) {
    return higher.last() - lower.first();
  }

  static List<Run> join(List<Run> ordered, BiPredicate<Run, Run> together) {
    List<Run> joined = new ArrayList<>();
    for (Run run : ordered) {
      int last = joined.size() - 1;
      if (last >= 0 && together.test(joined.get(last), run)) {
        joined.set(last, joined.get(last).merge(run));
      } else {
        joined.add(run);
      }
    }
    return joined;
  }
}
