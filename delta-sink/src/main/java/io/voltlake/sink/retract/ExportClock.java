package io.voltlake.sink.retract;

import io.voltlake.sink.commit.RewindRule;

/**
 * Kept for programs that name it.
 *
 * @deprecated use {@link RewindRule}
 */
@Deprecated
public final class ExportClock {
  public static final long SLACK_MICROS = RewindRule.OUTAGE;

  private ExportClock() {}
}
