package io.voltlake.sink.retract;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Kept for programs that name it.
 *
 * @deprecated use {@link Evidence}
 */
@Deprecated
public record Testimony(
    Map<Long, Long> positions, OptionalLong recoveredAt, long since, Optional<LivePositions> live) {
  public static final long ALWAYS = Long.MIN_VALUE;
  public static final Testimony NONE =
      new Testimony(Map.of(), OptionalLong.empty(), ALWAYS, Optional.empty());

  public Testimony {
    positions = Map.copyOf(positions);
  }
}
