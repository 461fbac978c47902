package io.voltlake.check.audit;

import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;

/** Checks one version of a mirror by itself: its files, its keys and its log. */
final class MirrorCheck implements Closeable {
  private final ExternalSorter<VoltRow> rows = VoltRow.sorter();
  private final Mirror mirror;
  private final RowFormat format;

  MirrorCheck(Mirror mirror, RowFormat format) {
    this.mirror = mirror;
    this.format = format;
  }

  void check(AuditReport report, Instant acceptedBefore, Progress progress)
      throws IOException, InterruptedException {
    new FileCheck(mirror.table(), format.columns(), report)
        .check(row -> rows.add(format.mirrorRow(row)), progress);
    for (Cursor<VoltRow> sorted = rows.sorted(); sorted.hasNext(); ) {
      String key = sorted.next().key();
      if (sorted.hasNext() && sorted.peek().key().equals(key)) {
        report.add(
            Fault.REPEATED_KEY,
            1,
            () -> "two rows have the same " + String.join(", ", format.key()));
      }
    }
    new LogCheck(mirror.table(), report, acceptedBefore).check(progress);
    mirror.table().txn("voltlake.erased").ifPresent(erased -> report.set("erased", erased));
    if (!mirror.isInStep()) {
      report.doubt(
          "The mirror is out of step, so it may differ from VoltDB. voltlake status says why, and"
              + " a sync repairs it.");
    }
  }

  /** The rows that {@link #check} read, in order of key. */
  Cursor<VoltRow> rows() {
    return rows.sorted();
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
