package io.voltlake.sink.retract;

import io.voltlake.sink.commit.RewindRule.Span;
import java.util.Optional;

/** Where a partition's sequence numbers cross the time of the last recovery. */
final class RecoveryBoundary {
  private final long recoveredAt;
  private long lastBefore;
  private long latestBefore = Long.MIN_VALUE;
  private long firstAfter = PartitionSummary.NONE;
  private long lastAfter;

  RecoveryBoundary(long recoveredAt) {
    this.recoveredAt = recoveredAt;
  }

  void add(long sequence, long micros) {
    if (micros < recoveredAt) {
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

  /** The rows from before the recovery beyond a number, unless a later row is beyond it too. */
  Optional<Span> beyond(long sequence) {
    return lastAfter > sequence
        ? Optional.empty()
        : Optional.of(new Span(sequence + 1, lastBefore, latestBefore));
  }

  long lastBefore() {
    return lastBefore;
  }

  long firstAfter() {
    return firstAfter;
  }
}
