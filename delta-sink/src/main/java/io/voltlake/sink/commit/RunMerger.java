package io.voltlake.sink.commit;

import java.util.ArrayList;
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
  private static final int OPEN_SEAMS = 16;

  private RunMerger() {}

  /**
   * The merged runs, timeline by timeline and then by sequence number. Unless rows come in order,
   * the newest runs are not joined across a pause: it may yet turn out to have been a recovery.
   */
  static List<Run> merge(List<Run> held, List<Run> arrived, boolean inOrder) {
    List<Run> all = new ArrayList<>(held);
    for (Run run : arrived) {
      if (!fillIn(all.subList(0, held.size()), run)) {
        all.add(run);
      }
    }
    List<List<Run>> timelines = new ArrayList<>();
    for (Timeline timeline : Timeline.split(all)) {
      timelines.add(
          join(
              timeline.runs(),
              (lower, higher) ->
                  touch(lower, higher) && higher.earliest() - RewindRule.JITTER <= lower.latest()));
    }
    long[] starts =
        timelines.stream().flatMap(List::stream).mapToLong(Run::earliest).sorted().toArray();
    int closed = inOrder ? starts.length : starts.length - OPEN_SEAMS;
    if (closed > 0) {
      timelines.replaceAll(
          runs ->
              join(
                  runs,
                  (lower, higher) ->
                      touch(lower, higher) && higher.earliest() <= starts[closed - 1]));
    }
    while (timelines.size() > MAX_TIMELINES) {
      Stream<Run> oldestTwo =
          Stream.concat(timelines.remove(0).stream(), timelines.get(0).stream());
      timelines.set(0, List.of(oldestTwo.reduce(Run::merge).orElseThrow()));
    }
    coarsen(timelines);
    return timelines.stream().flatMap(List::stream).toList();
  }

  /** Rows that are late for a coarse run belong to it; they do not reuse its numbers. */
  private static boolean fillIn(List<Run> held, Run run) {
    for (int i = 0; i < held.size(); i++) {
      Run coarse = held.get(i);
      if (coarse.missing() >= run.rows()
          && coarse.first() < run.first()
          && run.last() < coarse.last()
          && run.earliest() >= coarse.earliest() - RewindRule.JITTER
          && run.latest() - RewindRule.JITTER <= coarse.latest()) {
        held.set(i, coarse.merge(run));
        return true;
      }
    }
    return false;
  }

  /** Higher numbers that are clearly older belong to a timeline whose start has not arrived yet. */
  private static boolean touch(Run lower, Run higher) {
    return higher.first() - 1 == lower.last()
        && higher.latest() >= lower.earliest() - RewindRule.JITTER;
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

  private static List<Run> join(List<Run> ordered, BiPredicate<Run, Run> together) {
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
