package io.voltlake.check.check;

import java.util.Locale;

/** The ways in which an export can differ from the history that led to it. */
public enum Anomaly {
  LOST("confirmed to the client or present in VoltDB, and not exported"),
  PHANTOM("exported, but failed, never attempted, or absent from VoltDB"),
  DUPLICATE("exported more than once"),
  CORRUPT("exported with another payload"),
  TORN("transactions exported in part, each named by its lowest id");

  private final String meaning;

  Anomaly(String meaning) {
    this.meaning = meaning;
  }

  public String meaning() {
    return meaning;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
