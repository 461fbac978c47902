package io.voltlake.check.audit;

import java.util.Locale;

/** What an audit can find wrong. Any one makes the table invalid. */
public enum Fault {
  REPEATED_ROW("repeatedRows"),
  GAP("gaps"),
  REWIND("rewinds"),
  FOREIGN_ROW("foreignRows"),
  FOREIGN_COMMIT("foreignCommits"),
  MISSING_FILE("missingFiles"),
  DAMAGED_FILE("damagedFiles"),
  FALLING_EPOCH("fallingEpochs"),
  ONLY_IN_VOLT("onlyInVolt"),
  ONLY_IN_LAKE("onlyInLake"),
  ROLLED_BACK("rolledBack"),
  REPEATED_KEY("repeatedKeys"),
  DIFFERENT_ROW("differentRows"),
  CHANGED_VALUES("changedValues");

  private final String jsonName;

  Fault(String jsonName) {
    this.jsonName = jsonName;
  }

  /** The name of its count. */
  public String jsonName() {
    return jsonName;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
