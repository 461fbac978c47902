package io.voltlake.check.audit;

/**
 * VoltDB may still hold rows that the lake has erased or expired. Nothing says which those were, so
 * as many of VoltDB's rows may be absent as were removed. The loss of a committed row shows anyway,
 * against the ledger.
 */
final class RemovalAllowance {
  private final long removed;
  private final AuditReport report;
  private long used;

  RemovalAllowance(long removed, AuditReport report) {
    this.removed = removed;
    this.report = report;
  }

  /** Whether this many more absent rows can be explained. */
  boolean covers(long rows) {
    if (used + rows > removed) {
      return false;
    }
    used += rows;
    return true;
  }

  void summarise() {
    if (used > 0) {
      report.set("removedButInVolt", used);
      report.note(
          used
              + " of VoltDB's rows are not in the lake, and are taken to be among those erased or expired.");
    }
  }
}
