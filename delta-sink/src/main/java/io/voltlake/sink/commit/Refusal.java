package io.voltlake.sink.commit;

import java.io.IOException;

/** Why rows were not acknowledged. The message says what, where and what to do. */
public final class Refusal extends IOException {
  private static final long serialVersionUID = 1;

  /** What would have to change for a retry to work. */
  public enum Reason {
    /** Another daemon writes this table; ask that one. */
    NOT_WRITER,
    /** The store failed, or the daemon is stopping; try again. */
    UNAVAILABLE,
    /** The rows do not fit the table, or it is not ours to write; an operator must act. */
    INCOMPATIBLE
  }

  private final Reason reason;

  public Refusal(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  public static Refusal incompatible(String message) {
    return new Refusal(Reason.INCOMPATIBLE, message);
  }

  /** The refusal within a future's failure; any other failure counts as unavailable. */
  public static Refusal of(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof Refusal refusal) {
        return refusal;
      }
    }
    boolean explained = failure instanceof IOException && failure.getMessage() != null;
    Refusal refusal =
        new Refusal(
            Reason.UNAVAILABLE,
            explained ? String.valueOf(failure.getMessage()) : failure.toString());
    refusal.initCause(failure);
    return refusal;
  }

  public Reason reason() {
    return reason;
  }
}
