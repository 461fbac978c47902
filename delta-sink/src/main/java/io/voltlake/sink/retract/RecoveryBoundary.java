package io.voltlake.sink.retract;

import io.voltlake.sink.commit.RewindRule.Span;
import java.util.Optional;

/** Where a partition's sequence numbers cross the time of the last recovery. */
final class RecoveryBoundary {
  /**
   * When the recovery was.
   *
   * @param oldBelow rows before this time are certainly old
   * @param likelyAt rows from this time on are new, as an earlier one may be that waited in a queue
   */
  record Time(long oldBelow, long likelyAt) {}

  private final Time recoveredAt;
  private long lastCertainlyOld;
  private long lastBefore;
  private long latestBefore = Long.MIN_VALUE;
  private long firstAfter = PartitionSummary.NONE;
  private long lastAfter;

  RecoveryBoundary(Time recoveredAt) {
    this.recoveredAt = recoveredAt;
  }

  void add(long sequence, long micros) {
    if (micros < recoveredAt.oldBelow()) {
      lastCertainlyOld = Math.max(lastCertainlyOld, sequence);
    }
    if (micros < recoveredAt.likelyAt()) {
      lastBefore = Math.max(lastBefore, sequence);
      latestBefore = Math.max(latestBefore, micros);
    } else {
      firstAfter = Math.min(firstAfter, sequence);
      lastAfter = Math.max(lastAfter, sequence);
    }
  }

  /** Whether no row has followed the recovery, so that none can show it. */
  boolean quiet() {
    return firstAfter == PartitionSummary.NONE;
  }

  /** Whether numbers are missing between the two sides, so that a rewind could still arrive. */
  boolean open() {
    return !quiet() && lastBefore > 0 && firstAfter - 1 > lastBefore;
  }

  /**
   * The old rows with numbers above this one; empty if a row from after the recovery is above it
   * too.
   */
  Optional<Span> beyond(long sequence) {
    return lastAfter > sequence
        ? Optional.empty()
        : Optional.of(new Span(sequence + 1, lastBefore, latestBefore));
  }

  boolean hasOldRowAfter(long sequence) {
    return lastCertainlyOld > sequence;
  }

  long latestBefore() {
    return latestBefore;
  }

  long lastBefore() {
    return lastBefore;
  }

  long firstAfter() {
    return firstAfter;
  }
}
