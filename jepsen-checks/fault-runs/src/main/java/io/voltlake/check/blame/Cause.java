package io.voltlake.check.blame;

/** Why an anomaly is there. */
public enum Cause {
  SINK_LOST(Party.SINK, "the sink lost it"),
  SINK_INVENTED(Party.SINK, "the sink stored it, and VoltDB never delivered it"),
  SINK_DUPLICATED(Party.SINK, "the sink stored it more than once"),
  SINK_CHANGED(Party.SINK, "the sink changed it"),
  NEVER_DELIVERED(Party.VOLTDB, "VoltDB never delivered it"),
  NEVER_REDELIVERED(Party.VOLTDB, "VoltDB never delivered it again after an unacknowledged try"),
  ROLLED_BACK(Party.VOLTDB, "VoltDB rolled it back"),
  DELIVERED_FAILED_WRITE(Party.VOLTDB, "VoltDB delivered a write that failed"),
  DELIVERED_TWICE(Party.VOLTDB, "VoltDB delivered it under two identities"),
  DELIVERED_CHANGED(Party.VOLTDB, "VoltDB delivered another payload"),
  NOT_DRAINED(Party.UNKNOWN, "the export had not drained"),
  UNEXPLAINED(
      Party.UNKNOWN,
      "it was never acknowledged and is no longer pending, with no crash to explain it");

  private final Party party;
  private final String text;

  Cause(Party party, String text) {
    this.party = party;
    this.text = text;
  }

  public Party party() {
    return party;
  }

  public String text() {
    return text;
  }
}
