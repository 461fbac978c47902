package io.voltlake.check.nemesis;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The faults that a run can inject. */
public enum FaultKind {
  KILL_NODE(true),
  CRASH_CLUSTER(true),
  PARTITION(true),
  KILL_SINK(false),
  PAUSE_SINK(false),
  STORE_OUTAGE(false),
  KILL_BROKER(false);

  private final boolean strikesVoltDb;

  FaultKind(boolean strikesVoltDb) {
    this.strikesVoltDb = strikesVoltDb;
  }

  public boolean strikesVoltDb() {
    return strikesVoltDb;
  }

  /** The name on the command line, such as {@code kill-node}. */
  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
