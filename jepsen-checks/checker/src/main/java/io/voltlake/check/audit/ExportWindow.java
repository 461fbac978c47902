package io.voltlake.check.audit;

/**
 * The part of the export that happened during an audit.
 *
 * @param start the positions before VoltDB was read
 * @param end the positions after the lake was read
 * @param caughtUp whether the lake has every change up to the last read of VoltDB
 */
record ExportWindow(ExportPositions start, ExportPositions end, boolean caughtUp) {
  /** Whether VoltDB may have been read either before this change or after it. */
  boolean contains(Identity change) {
    return !start.covers(change) && end.covers(change);
  }

  /** Whether VoltDB has yet to use this row's number, which means that it rolled the row back. */
  boolean endsBefore(Identity change) {
    return !end.covers(change);
  }
}
