package io.voltlake.sink.maintenance;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

/**
 * Chooses the directories that the daemon's next vacuum lists, since listing every partition on
 * every pass costs more as a table ages.
 *
 * <p>Garbage appears where files are added and removed. If a partition changed at 09:00 and files
 * are kept for six hours, it is listed on the first pass after 15:00. A slow sweep of a few more
 * directories on each pass finds the rest, such as what expired while no daemon ran. All of this is
 * a cache: losing it only delays a deletion.
 */
final class VacuumScope {
  private static final int SWEPT_PER_PASS = 10;

  /** For each directory, its oldest change that no listing has dealt with. */
  private final Map<String, Long> changed = new HashMap<>();

  private final Deque<String> sweep = new ArrayDeque<>();
  private long listedUpTo = Long.MIN_VALUE;

  /** A file in a directory was added or removed at this time. */
  void noteChange(String directory, long millis) {
    if (millis >= listedUpTo) {
      changed.merge(directory, millis, Math::min);
    }
  }

  /** Ignores the changes before a time, unless a pass has already been made. */
  void startAt(long millis) {
    if (listedUpTo == Long.MIN_VALUE) {
      listedUpTo = millis;
    }
  }

  boolean hasExpiredChanges(long cutoff) {
    return changed.values().stream().anyMatch(millis -> millis < cutoff);
  }

  boolean isSweepOver() {
    return sweep.isEmpty();
  }

  /** The order is shuffled, so that a daemon that restarts often still reaches every directory. */
  void startSweep(List<String> directories, long seed) {
    List<String> shuffled = new ArrayList<>(directories);
    Collections.shuffle(shuffled, new Random(seed));
    sweep.addAll(shuffled);
  }

  /** The directories to list now. */
  Set<String> next(long cutoff) {
    Set<String> directories = new TreeSet<>();
    changed.forEach(
        (directory, millis) -> {
          if (millis < cutoff) {
            directories.add(directory);
          }
        });
    for (int i = 0; i < SWEPT_PER_PASS && !sweep.isEmpty(); i++) {
      directories.add(sweep.remove());
    }
    return directories;
  }

  /** Everything that expired before the cutoff has been deleted. */
  void finished(long cutoff) {
    changed.values().removeIf(millis -> millis < cutoff);
    listedUpTo = cutoff;
  }
}
