package io.voltlake.check.audit;

import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.TableLocation;
import java.util.List;
import java.util.Optional;

/** What one version of a mirror says of itself, as docs/format.md defines it. */
record Mirror(DeltaTable table) {
  static final String SUFFIX = "_mirror";

  static Optional<Mirror> of(DeltaTable table) {
    return Optional.of(new Mirror(table))
        .filter(any -> "mirror".equals(table.properties().get("voltlake.kind")));
  }

  List<String> key() {
    return List.of(table.properties().getOrDefault("voltlake.mirror.key", "").split(","));
  }

  boolean isInStep() {
    return slot("doubt") == 0;
  }

  /** When the database whose changes it has applied started, in microseconds; 0 if not known. */
  long databaseStarted() {
    return slot("life");
  }

  /**
   * The last sequence number that it has applied, for a partition as VoltDB's statistics name it.
   */
  long position(long partition) {
    long own = slot("partition." + partition);
    return partition == 0 ? Math.max(own, slot("partition." + ExportPositions.REPLICATED)) : own;
  }

  /** Whether it claims to have every change up to these positions of a running database. */
  boolean reaches(ExportPositions positions, long started) {
    return isInStep()
        && (databaseStarted() == 0 || databaseStarted() == started)
        && positions.reachedBy((partition, sequence) -> position(partition) >= sequence);
  }

  /** The stream's table from which it is made, if that has any rows yet. */
  Optional<DeltaTable> stream() {
    return table.location().without(SUFFIX).flatMap(TableLocation::find);
  }

  private long slot(String name) {
    return Math.max(0, table.txn("voltlake.mirror." + name).orElse(0L));
  }
}
