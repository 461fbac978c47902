package io.voltlake.sink.retract;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * What a retraction would do to one partition, for the operator to read.
 *
 * @param reason the evidence, or, if refused, what is in doubt and how to settle it
 * @param rolledBack absent if no row would move
 */
public record PartitionPlan(
    long partition, boolean refused, String reason, Optional<Rows> rolledBack) {
  /** How many rows, and the bounds of their sequence numbers and export times. */
  public record Rows(long count, long first, long last, Instant earliest, Instant latest) {}

  public long rows() {
    return rolledBack.map(Rows::count).orElse(0L);
  }

  static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }
}
