package io.voltlake.sink.commit;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A table as of one version. The collections are the log's own, and change as it moves on; another
 * thread needs a {@link #copy}.
 *
 * @param files the live files, by key
 * @param foreignChange who changed the table's data since our last commit, if anyone did
 * @param id Delta's id of the table, which tells it from another at the same location
 * @param features the table features that its protocol lists for writers, which include the
 *     readers'
 */
public record TableState(
    long version,
    long committedMillis,
    int readerVersion,
    int writerVersion,
    TableDefinition definition,
    Map<String, DataFile> files,
    Map<String, Long> slots,
    Optional<String> foreignChange,
    String id,
    Constraints constraints,
    List<String> features) {

  /** A table with no id and no constraints. */
  public TableState(
      long version,
      long committedMillis,
      int readerVersion,
      int writerVersion,
      TableDefinition definition,
      Map<String, DataFile> files,
      Map<String, Long> slots,
      Optional<String> foreignChange) {
    this(
        version,
        committedMillis,
        readerVersion,
        writerVersion,
        definition,
        files,
        slots,
        foreignChange,
        "",
        Constraints.NONE,
        List.of());
  }

  public TableState copy() {
    return new TableState(
        version,
        committedMillis,
        readerVersion,
        writerVersion,
        definition,
        new LinkedHashMap<>(files),
        Map.copyOf(slots),
        foreignChange,
        id,
        constraints,
        features);
  }

  public long epoch() {
    return slots.getOrDefault(Slots.EPOCH, 0L);
  }

  public long ledgerId() {
    return slots.getOrDefault(Slots.LEDGER, 0L);
  }

  public long completeUpTo() {
    return slots.getOrDefault(Slots.COMPLETE, Batch.INCOMPLETE);
  }

  /** Vacuum may have deleted any uncommitted file created before this time. */
  public long vacuumHorizon() {
    return slots.getOrDefault(Slots.VACUUM, 0L);
  }

  public long erasedRows() {
    return slots.getOrDefault(Slots.ERASED, 0L);
  }

  public long expiredRows() {
    return slots.getOrDefault(Slots.EXPIRED, 0L);
  }

  /** The id of the file that lists the expired rows, or 0. */
  public long expiredLedgerId() {
    return slots.getOrDefault(Slots.EXPIRED_LEDGER, 0L);
  }

  public long retractedRows() {
    return slots.getOrDefault(Slots.RETRACTED, 0L);
  }

  /** The positions that sources committed with their batches. */
  public Map<String, Long> progress() {
    Map<String, Long> progress = new TreeMap<>();
    slots.forEach(
        (name, value) -> {
          if (name.startsWith(Slots.PROGRESS)) {
            progress.put(name.substring(Slots.PROGRESS.length()), value);
          }
        });
    return progress;
  }
}
