package io.voltlake.sink.retract;

import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.RewindRule.Span;
import java.util.Map;
import java.util.SortedMap;

/**
 * Which rows were rolled back. It names them by number and time, not by file, so it stays true
 * while the daemon appends and compacts: no row that VoltDB exports later can fall under it.
 *
 * @param lastOldRows by partition, the newest export time from before the recovery. After a deep
 *     queue that can be the time of a row that stands
 */
record Plan(SortedMap<Long, Verdict> verdicts, long since, Map<Long, Long> lastOldRows) {
  boolean refused() {
    return verdicts.values().stream().anyMatch(Verdict::refused);
  }

  boolean covers(long partition, long sequence, long micros) {
    Verdict verdict = verdicts.get(partition);
    return verdict != null && micros >= since && verdict.covers(sequence, micros);
  }

  /** False only if it covers no row within these bounds. */
  boolean mayCover(IdentityRange bounds) {
    return verdicts.entrySet().stream()
        .anyMatch(
            verdict ->
                verdict.getValue().spans().stream()
                    .map(span -> bounds(verdict.getKey(), span))
                    .anyMatch(bounds::overlaps));
  }

  private IdentityRange bounds(long partition, Span span) {
    return new IdentityRange(partition, partition, span.first(), span.last(), since, span.upTo());
  }
}
