package io.voltlake.check.blame;

import io.voltlake.check.nemesis.Cycle;
import io.voltlake.check.witness.Deliveries;
import io.voltlake.check.witness.ExportedRow;
import java.util.List;
import java.util.function.LongPredicate;

/**
 * What is known of one stream, apart from the checker's verdict.
 *
 * @param inDatabase whether VoltDB's final read has an id
 * @param failed whether the client was told that an id's write failed
 * @param drained whether VoltDB said, at the end, that it had nothing left to export
 * @param faults the faults that the run injected
 */
public record Evidence(
    Deliveries deliveries,
    List<ExportedRow> stored,
    LongPredicate inDatabase,
    LongPredicate failed,
    boolean drained,
    List<Cycle> faults) {
  /** For a run with no faults. */
  public Evidence(
      Deliveries deliveries,
      List<ExportedRow> stored,
      LongPredicate inDatabase,
      LongPredicate failed,
      boolean drained) {
    this(deliveries, stored, inDatabase, failed, drained, List.of());
  }
}
