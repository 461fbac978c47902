package io.voltlake.sink.commit;

/**
 * The names of our slots. A slot is a named number that is committed with the rows, as a Delta
 * {@code txn} action. See docs/format.md.
 */
public final class Slots {
  public static final String EPOCH = "voltlake.epoch";
  static final String OWNER = "voltlake.owner";
  static final String LEDGER = "voltlake.ledger";
  static final String COMPLETE = "voltlake.complete";
  static final String VACUUM = "voltlake.vacuum";
  static final String RETRACTED = "voltlake.retracted";
  static final String PROGRESS = "voltlake.progress.";

  /** Set once the side table of erased identities must be searched for repeats. */
  public static final String ERASED_LIST = "voltlake.erased.list";

  public static final String ERASED = "voltlake.erased";
  public static final String EXPIRED = "voltlake.expired";
  public static final String EXPIRED_LEDGER = "voltlake.expired.ledger";
  public static final String EXPIRED_BEFORE = "voltlake.expired.before";

  private Slots() {}

  static String lastSequence(long partition) {
    return "voltlake.partition." + partition + ".sequence";
  }

  public static String retractedUpTo(long partition) {
    return "voltlake.partition." + partition + ".retracted";
  }

  static String lastTimestamp(long partition) {
    return "voltlake.partition." + partition + ".timestamp";
  }
}
