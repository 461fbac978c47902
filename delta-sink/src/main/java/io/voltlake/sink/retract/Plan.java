package io.voltlake.sink.retract;

import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.RewindRule.Span;
import java.util.SortedMap;

/**
 * Which rows were rolled back. It names them by number and time, not by file, so it stays true
 * while the daemon appends and compacts: no row that VoltDB exports later can fall under it.
 */
record Plan(SortedMap<Long, Verdict> verdicts, long since) {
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
