package io.voltlake.sink.cut;

import java.util.Map;
import java.util.Optional;

/**
 * How cuts are doing.
 *
 * @param heldBy the streams that the oldest waiting cut waits for, each with the reason
 * @param problem why the last attempt gave no cut, if it gave none
 * @param dropped how many cuts were given up, because they could not be proved or were undone
 */
public record CutStatus(
    Optional<Cut> newest, Map<String, String> heldBy, Optional<String> problem, long dropped) {
  public static final CutStatus NONE =
      new CutStatus(Optional.empty(), Map.of(), Optional.empty(), 0);

  public CutStatus withProblem(String reason) {
    return new CutStatus(newest, heldBy, Optional.of(reason), dropped);
  }
}
