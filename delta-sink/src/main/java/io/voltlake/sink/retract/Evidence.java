package io.voltlake.sink.retract;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What is known about a recovery beside the table's rows. Times are in microseconds.
 *
 * @param positions by partition, the last sequence number that the operator knows to have survived
 * @param recoveredAt a time at which the database was down
 * @param since the time before which rows are neither evidence nor retracted
 * @param live must be asked for after the table's version is fixed, so that it is the newer
 */
public record Evidence(
    Map<Long, Long> positions, OptionalLong recoveredAt, long since, Optional<LivePositions> live) {
  public static final long ALWAYS = Long.MIN_VALUE;
  public static final Evidence NONE =
      new Evidence(Map.of(), OptionalLong.empty(), ALWAYS, Optional.empty());

  public Evidence {
    positions = Map.copyOf(positions);
  }
}
