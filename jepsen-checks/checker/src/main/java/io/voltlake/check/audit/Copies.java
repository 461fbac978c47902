package io.voltlake.check.audit;

import org.jspecify.annotations.Nullable;

/**
 * Counts the copies of one row of a table that has no key, in VoltDB and by the lake's changes. An
 * insert or the second half of an update adds a copy; a delete or the first half takes one away.
 */
final class Copies {
  private @Nullable Identity last;
  private long inVolt;
  private long inLake;
  private long undone;
  private long mayAdd;
  private long mayRemove;
  private long valuesDifference;
  private long roundedDifference;

  void addFromVolt(VoltRow row) {
    inVolt++;
    valuesDifference += row.values().digest();
    roundedDifference += row.asCsv();
  }

  /** A change that VoltDB had made when it was read, unless a recovery undid it. */
  void apply(Change change, boolean wasUndone) {
    if (change.identity().equals(last) && !change.identity().equals(Identity.NONE)) {
      return; // It is reported as a repeated row.
    }
    last = change.identity();
    int copies = change.removes() ? -1 : 1;
    if (change.operation() == Change.MIGRATE) {
      mayAdd++; // VoltDB deletes a migrated row in its own time.
    } else {
      inLake += copies;
      undone += wasUndone ? copies : 0;
      valuesDifference -= copies * change.values().digest();
      roundedDifference -= copies * change.values().digest();
    }
  }

  /** A change that happened while VoltDB was being read, so that it may or may not show there. */
  void applyConcurrent(Change change) {
    if (change.removes()) {
      mayRemove++;
    } else {
      mayAdd++;
    }
  }

  /** How many more copies VoltDB has than the lake can explain. Negative if it has fewer. */
  long surplusInVolt() {
    return distanceFrom(inLake);
  }

  /** Whether the sides would agree without the changes that a recovery undid. */
  boolean agreeWithoutUndoneChanges() {
    return distanceFrom(inLake - undone) == 0;
  }

  /** Whether copies that agree in number have the very same values, as far as that can be told. */
  boolean areExact() {
    return mayAdd + mayRemove > 0 || valuesDifference == 0;
  }

  /** Whether the lake has the values that CSV would have carried. */
  boolean areRounded() {
    return roundedDifference == 0;
  }

  /** Where the lake has a change to this row, for a finding. */
  String origin() {
    return last == null ? "" : " (" + last + ")";
  }

  private long distanceFrom(long copies) {
    return inVolt - Math.max(copies - mayRemove, Math.min(inVolt, copies + mayAdd));
  }
}
