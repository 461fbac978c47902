package io.voltlake.sink.retract;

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
}
