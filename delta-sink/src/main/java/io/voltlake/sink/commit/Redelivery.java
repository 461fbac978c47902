package io.voltlake.sink.commit;

import java.util.ArrayList;
import java.util.List;

/**
 * Gives rows that another engine deleted their old place in the ledger when they come again. As a
 * run of their own they would share numbers with the deleted ones, and look like a rewind.
 */
final class Redelivery {
  private Redelivery() {}

  /** Updates {@code held}, and returns the parts of the arrival that are still to be added. */
  static List<Run> apply(List<Run> held, Run arrival) {
    for (int i = 0; i < held.size(); i++) {
      Run old = held.get(i);
      if (old.deleted() == 0 || !old.coincidesWith(arrival)) {
        continue;
      }
      Run back =
          part(
              arrival,
              Math.max(old.first(), arrival.first()),
              Math.min(old.last(), arrival.last()));
      if (back.rows() <= old.deleted() + old.missing()) {
        held.remove(i);
        held.addAll(i, old.isAllDeleted() ? around(old, back) : List.of(absorbing(old, back)));
        List<Run> rest = new ArrayList<>();
        if (arrival.first() < back.first()) {
          rest.addAll(apply(held, part(arrival, arrival.first(), back.first() - 1)));
        }
        if (back.last() < arrival.last()) {
          rest.addAll(apply(held, part(arrival, back.last() + 1, arrival.last())));
        }
        return rest;
      }
    }
    return List.of(arrival);
  }

  private static Run part(Run run, long first, long last) {
    return new Run(first, last, run.earliest(), run.latest(), 0);
  }

  /** The rows that are back, between those before and after them that are still deleted. */
  private static List<Run> around(Run deleted, Run back) {
    List<Run> pieces = new ArrayList<>();
    if (deleted.first() < back.first()) {
      pieces.add(
          Run.deleted(deleted.first(), back.first() - 1, deleted.earliest(), back.earliest()));
    }
    pieces.add(back);
    if (back.last() < deleted.last()) {
      pieces.add(Run.deleted(back.last() + 1, deleted.last(), back.latest(), deleted.latest()));
    }
    return pieces;
  }

  /** A coarse run knows only how many rows it lacks, so the counts fall. */
  private static Run absorbing(Run coarse, Run back) {
    long undeleted = Math.min(coarse.deleted(), back.rows());
    return new Run(
        coarse.first(),
        coarse.last(),
        Math.min(coarse.earliest(), back.earliest()),
        Math.max(coarse.latest(), back.latest()),
        coarse.missing() - (back.rows() - undeleted),
        coarse.deleted() - undeleted);
  }
}
