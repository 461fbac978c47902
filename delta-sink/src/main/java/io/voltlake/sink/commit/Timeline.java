package io.voltlake.sink.commit;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The runs of one partition between two rewinds. No two of them share a sequence number. This is
 * {@link RewindRule} as far as the ledger can apply it, which knows runs and not rows.
 */
final class Timeline {
  /** How much sooner than its first reused number a timeline may have begun, in microseconds. */
  private static final long HEAD_START = 50_000;

  private final NavigableMap<Long, Run> byFirst = new TreeMap<>();
  private long earliest = Long.MAX_VALUE;
  private long latest = Long.MIN_VALUE;

  private Timeline() {}

  /** Sorts runs into timelines, oldest first. Only export times count, not the order of arrival. */
  static List<Timeline> split(Collection<Run> runs) {
    List<Run> byTime = new ArrayList<>(runs);
    byTime.sort(Comparator.comparingLong(Run::earliest).thenComparingLong(Run::first));
    List<Timeline> timelines = new ArrayList<>();
    for (Run run : byTime) {
      if (timelines.isEmpty()) {
        timelines.add(new Timeline());
      } else if (startsTimeline(run, timelines)) {
        timelines.addAll(timelines.remove(timelines.size() - 1).endBefore(run));
      }
      timelines.get(timelines.size() - 1).add(run);
    }
    return timelines;
  }

  private static boolean startsTimeline(Run run, List<Timeline> timelines) {
    Timeline current = timelines.get(timelines.size() - 1);
    // A second rewind can go back further than the first, to numbers that this timeline never used.
    return current.sharesNumbersWith(run)
        || (run.last() < current.first()
            && run.earliest() - RewindRule.JITTER > current.latest
            && timelines.stream().anyMatch(timeline -> timeline.sharesNumbersWith(run)));
  }

  /** This timeline and the next, which takes the runs that began only a moment before its first. */
  private List<Timeline> endBefore(Run reuse) {
    Timeline before = new Timeline();
    Timeline after = new Timeline();
    byFirst
        .values()
        .forEach(run -> (run.earliest() < reuse.earliest() - HEAD_START ? before : after).add(run));
    boolean separable = !before.byFirst.isEmpty() && !after.sharesNumbersWith(reuse);
    return separable ? List.of(before, after) : List.of(this, new Timeline());
  }

  private void add(Run run) {
    byFirst.put(run.first(), run);
    earliest = Math.min(earliest, run.earliest());
    latest = Math.max(latest, run.latest());
  }

  private boolean sharesNumbersWith(Run run) {
    Map.Entry<Long, Run> nearest = byFirst.floorEntry(run.last());
    return nearest != null && nearest.getValue().sharesNumbersWith(run);
  }

  /** In the order of their sequence numbers. */
  List<Run> runs() {
    return List.copyOf(byFirst.values());
  }

  long first() {
    return byFirst.firstKey();
  }

  long earliest() {
    return earliest;
  }

  long latest() {
    return latest;
  }
}
