package io.voltlake.sink.commit;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The runs of one partition between two rewinds. No two of them share a sequence number. */
final class Era {
  /** How far export times may disagree with the order of the sequence, in microseconds. */
  static final long JITTER = 2_000_000;

  /** How much sooner than its first reused number an era may have begun, in microseconds. */
  private static final long HEAD_START = 50_000;

  private final NavigableMap<Long, Run> byFirst = new TreeMap<>();
  private long earliest = Long.MAX_VALUE;
  private long latest = Long.MIN_VALUE;

  private Era() {}

  /** Sorts runs into eras, oldest first. Only export times count, not the order of arrival. */
  static List<Era> split(Collection<Run> runs) {
    List<Run> byTime = new ArrayList<>(runs);
    byTime.sort(Comparator.comparingLong(Run::earliest).thenComparingLong(Run::first));
    List<Era> eras = new ArrayList<>();
    for (Run run : byTime) {
      if (eras.isEmpty()) {
        eras.add(new Era());
      } else if (startsEra(run, eras)) {
        eras.addAll(eras.remove(eras.size() - 1).endBefore(run));
      }
      eras.get(eras.size() - 1).add(run);
    }
    return eras;
  }

  private static boolean startsEra(Run run, List<Era> eras) {
    Era current = eras.get(eras.size() - 1);
    // A second rewind can go back further than the first, to numbers that this era never used.
    return current.sharesNumbersWith(run)
        || (run.last() < current.first()
            && run.earliest() - JITTER > current.latest
            && eras.stream().anyMatch(era -> era.sharesNumbersWith(run)));
  }

  /** This era and the next, which takes the runs that began only a moment before its first. */
  private List<Era> endBefore(Run reuse) {
    Era before = new Era();
    Era after = new Era();
    byFirst
        .values()
        .forEach(run -> (run.earliest() < reuse.earliest() - HEAD_START ? before : after).add(run));
    boolean separable = !before.byFirst.isEmpty() && !after.sharesNumbersWith(reuse);
    return separable ? List.of(before, after) : List.of(this, new Era());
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
