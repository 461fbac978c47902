package io.voltlake.sink.retract;

/** Where a partition's sequence numbers cross the time of the last recovery. */
final class Crossing {
  private final long recoveredAt;
  private long lastBefore;
  private long firstAfter = Survey.NONE;

  Crossing(long recoveredAt) {
    this.recoveredAt = recoveredAt;
  }

  void add(long sequence, long micros) {
    if (micros < recoveredAt) {
      lastBefore = Math.max(lastBefore, sequence);
    } else {
      firstAfter = Math.min(firstAfter, sequence);
    }
  }

  /** Whether no row has followed the recovery, so that none can show it. */
  boolean quiet() {
    return firstAfter == Survey.NONE;
  }

  /** Whether numbers are missing between the two sides, so that a rewind could still arrive. */
  boolean open() {
    return !quiet() && lastBefore > 0 && firstAfter - 1 > lastBefore;
  }

  long lastBefore() {
    return lastBefore;
  }

  long firstAfter() {
    return firstAfter;
  }
}
