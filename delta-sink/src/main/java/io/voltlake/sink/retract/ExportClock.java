package io.voltlake.sink.retract;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * What export timestamps can prove. Within one life of a database they can fall a little from one
 * row to the next, since multi-partition transactions and new leaders bring other clocks. A
 * recovery takes longer than that, so it shows as a step in time.
 */
public final class ExportClock {
  /** How far timestamps are taken to fall within one life of the database. */
  public static final long SLACK_MICROS = 3_000_000;

  private ExportClock() {}

  /**
   * Given one time from before a recovery and one from after, a time below which rows are from
   * before it. Rows that follow the later one do not fall this far.
   */
  static long divide(long before, long after) {
    return Math.max(before + (after - before + 1) / 2, after - SLACK_MICROS);
  }

  static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }
}
