package io.voltlake.sink.commit;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The runs of one partition between two rewinds. This is {@link RewindRule} as far as the ledger
 * can apply it, which knows runs and not rows. Export times only suggest where a rewind is, since a
 * deep queue can put any time between neighbouring rows. Counting the numbers decides.
 *
 * <pre>
 * 1..9, 4 missing, at 10 s    2..8, 3 missing, at 40 s    9 rows fit 9 numbers: one timeline
 * 1..9, 0 missing, at 10 s    2..8, 3 missing, at 40 s    13 rows do not: a rewind
 * </pre>
 *
 * @param stored its runs as the ledger keeps them, which may interleave
 * @param runs the same in the order of their numbers, with those that interleave merged
 */
record Timeline(List<Run> stored, List<Run> runs) {
  /** Rows that are closer in time than this have no recovery between them. In microseconds. */
  static final long PAUSE = 2_000_000;

  /** How much sooner than its first reused number a group may have begun, in microseconds. */
  private static final long HEAD_START = 50_000;

  /** Sorts runs into timelines, oldest first. The order of their arrival does not count. */
  static List<Timeline> split(Collection<Run> runs) {
    List<List<Run>> groups = groupByTime(runs);
    List<Timeline> timelines = new ArrayList<>();
    for (int i = groups.size() - 1; i >= 0; i--) {
      List<Run> rest = new ArrayList<>(groups.get(i));
      if (!timelines.isEmpty()) {
        timelines.set(0, timelines.get(0).takeOwnRunsFrom(rest));
      }
      if (!rest.isEmpty()) {
        timelines.add(0, new Timeline(rest, rest));
      }
    }
    return timelines;
  }

  /**
   * Adds those runs of the group before that belong to this timeline. They look older only because
   * their transactions waited in a queue.
   */
  private Timeline takeOwnRunsFrom(List<Run> earlier) {
    // A second rewind can go back further than the first, to numbers that the first never used.
    Optional<Timeline> whole =
        last() + 1 < earlier.get(0).first() ? Optional.empty() : with(earlier);
    if (whole.isPresent()) {
      earlier.clear();
      return whole.get();
    }
    long lastOld =
        earlier.stream()
            .filter(run -> run.first() < first() || reuses(run))
            .mapToLong(Run::latest)
            .max()
            .orElse(Long.MAX_VALUE);
    List<Run> queued = earlier.stream().filter(run -> run.earliest() - PAUSE > lastOld).toList();
    if (queued.isEmpty()) {
      return this;
    }
    // They stay in the older timeline until this one reaches their times or passes their numbers.
    long start = earliest();
    boolean met = queued.stream().anyMatch(run -> run.latest() >= start);
    boolean passed = last() > queued.get(0).first() && holds(queued.get(0).first() - 1);
    Optional<Timeline> larger = met || passed ? with(queued) : Optional.empty();
    larger.ifPresent(unused -> earlier.removeIf(run -> run.earliest() - PAUSE > lastOld));
    return larger.orElse(this);
  }

  /** This timeline with more runs, unless some number would then have two rows. */
  private Optional<Timeline> with(List<Run> more) {
    List<Run> all =
        Stream.concat(stored.stream(), more.stream())
            .sorted(Comparator.comparingLong(Run::first))
            .toList();
    List<Run> merged = new ArrayList<>();
    for (Run run : all) {
      int last = merged.size() - 1;
      if (last < 0 || !merged.get(last).sharesNumbersWith(run)) {
        merged.add(run);
      } else if (merged.get(last).mayInterleaveWith(run)) {
        merged.set(last, merged.get(last).merge(run));
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(new Timeline(all, merged));
  }

  private boolean reuses(Run other) {
    for (int i = lastStartingBy(other.last());
        i >= 0 && runs.get(i).sharesNumbersWith(other);
        i--) {
      if (!runs.get(i).mayInterleaveWith(other)) {
        return true;
      }
    }
    return false;
  }

  private boolean holds(long sequence) {
    int at = lastStartingBy(sequence);
    return at >= 0 && sequence <= runs.get(at).last();
  }

  private int lastStartingBy(long sequence) {
    int found =
        Collections.binarySearch(runs, Run.of(sequence, 0), Comparator.comparingLong(Run::first));
    return found >= 0 ? found : -found - 2;
  }

  /**
   * Its runs in groups that are safe to merge. Runs that interleave stay apart while they have
   * numbers missing, since the rows still to come may show a rewind between them.
   */
  List<List<Run>> mergeableGroups() {
    if (stored.size() == runs.size()) {
      return List.of(runs);
    }
    return groupByTime(
        Stream.concat(
                runs.stream().filter(run -> run.missing() == 0),
                stored.stream().filter(run -> runs.get(lastStartingBy(run.first())).missing() > 0))
            .toList());
  }

  /** Groups in the order of time, each of runs that do not overlap, in the order of numbers. */
  private static List<List<Run>> groupByTime(Collection<Run> runs) {
    List<Run> byTime = new ArrayList<>(runs);
    byTime.sort(Comparator.comparingLong(Run::earliest).thenComparingLong(Run::first));
    List<Group> groups = new ArrayList<>();
    for (Run run : byTime) {
      if (groups.isEmpty()) {
        groups.add(new Group());
      } else if (startsGroup(run, groups)) {
        groups.addAll(groups.remove(groups.size() - 1).endBefore(run));
      }
      groups.get(groups.size() - 1).add(run);
    }
    return groups.stream().map(group -> List.copyOf(group.byFirst.values())).toList();
  }

  private static boolean startsGroup(Run run, List<Group> groups) {
    Group current = groups.get(groups.size() - 1);
    return current.overlaps(run)
        || (run.last() < current.byFirst.firstKey()
            && run.earliest() - PAUSE > current.latest
            && groups.stream().anyMatch(group -> group.overlaps(run)));
  }

  private static final class Group {
    final NavigableMap<Long, Run> byFirst = new TreeMap<>();
    long latest = Long.MIN_VALUE;

    void add(Run run) {
      byFirst.put(run.first(), run);
      latest = Math.max(latest, run.latest());
    }

    boolean overlaps(Run run) {
      Map.Entry<Long, Run> nearest = byFirst.floorEntry(run.last());
      return nearest != null && nearest.getValue().sharesNumbersWith(run);
    }

    /** This group and the next, which takes the runs that began only a moment before its first. */
    List<Group> endBefore(Run reuse) {
      Group before = new Group();
      Group after = new Group();
      for (Run run : byFirst.values()) {
        (run.earliest() < reuse.earliest() - HEAD_START ? before : after).add(run);
      }
      boolean separable = !before.byFirst.isEmpty() && !after.overlaps(reuse);
      return separable ? List.of(before, after) : List.of(this, new Group());
    }
  }

  long first() {
    return runs.get(0).first();
  }

  private long last() {
    return runs.get(runs.size() - 1).last();
  }

  long earliest() {
    return runs.stream().mapToLong(Run::earliest).min().orElseThrow();
  }

  long latest() {
    return runs.stream().mapToLong(Run::latest).max().orElseThrow();
  }
}
