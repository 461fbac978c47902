package io.voltlake.check.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Locale;

/** The answer of a check. Missing evidence makes it unknown, never valid. */
public enum Validity {
  VALID(0),
  INVALID(1),
  UNKNOWN(2);

  private final int exitCode;

  Validity(int exitCode) {
    this.exitCode = exitCode;
  }

  /** A proven anomaly stands, whatever else is in doubt. */
  public static Validity of(boolean anomalies, boolean doubts) {
    if (anomalies) {
      return INVALID;
    }
    return doubts ? UNKNOWN : VALID;
  }

  public Validity and(Validity other) {
    return of(this == INVALID || other == INVALID, this == UNKNOWN || other == UNKNOWN);
  }

  public int exitCode() {
    return exitCode;
  }

  /** {@code true}, {@code false} or {@code "unknown"}. */
  public JsonNode json() {
    return this == UNKNOWN ? TextNode.valueOf(label()) : BooleanNode.valueOf(this == VALID);
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
