package io.voltlake.sink.commit;

import io.voltlake.connector.row.Schema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Live files exchanged for others in one commit.
 *
 * @param basis the columns under which the files were read; the rewrite is dropped if they changed
 * @param schema the table's columns afterwards
 * @param retractedUpTo for each partition, the export time of the newest row retracted
 */
public record Rewrite(
    Change.Purpose purpose,
    Schema basis,
    Schema schema,
    List<DataFile> removed,
    List<NewFile> added,
    Map<Long, Long> retractedUpTo,
    Map<String, String> properties) {

  /** A rewrite that sets no property. */
  public Rewrite(
      Change.Purpose purpose,
      Schema basis,
      Schema schema,
      List<DataFile> removed,
      List<NewFile> added,
      Map<Long, Long> retractedUpTo) {
    this(purpose, basis, schema, removed, added, retractedUpTo, Map.of());
  }

  /** This rewrite, with table properties that its commit sets. */
  public Rewrite setting(Map<String, String> changed) {
    return new Rewrite(purpose, basis, schema, removed, added, retractedUpTo, changed);
  }

  /** The same rows in fewer files. */
  public static Rewrite compaction(Schema basis, List<DataFile> removed, List<NewFile> added) {
    return new Rewrite(Change.Purpose.COMPACT, basis, basis, removed, added, Map.of());
  }

  /** Files without some of their rows, which the side table must already hold. */
  public static Rewrite retraction(
      Schema basis, List<DataFile> removed, List<NewFile> added, Map<Long, Long> retractedUpTo) {
    return new Rewrite(Change.Purpose.RETRACT, basis, basis, removed, added, retractedUpTo);
  }

  /** Every live file, with a column's type changed. */
  public static Rewrite migration(
      Schema basis, Schema schema, List<DataFile> removed, List<NewFile> added) {
    return new Rewrite(Change.Purpose.MIGRATE, basis, schema, removed, added, Map.of());
  }

  /**
   * The commit that carries it out, unless its columns or input files have changed, or vacuum may
   * have deleted an output file.
   */
  Optional<Change> plan(TableState state) {
    boolean migrates = purpose == Change.Purpose.MIGRATE;
    boolean columnsHold =
        migrates
            ? state.definition().schema().equals(basis) && state.files().size() == removed.size()
            : state.definition().schema().columns().containsAll(basis.columns());
    if (!columnsHold
        || !removed.stream().allMatch(file -> state.files().containsKey(file.key()))
        || added.stream().anyMatch(file -> file.createdMillis() < state.vacuumHorizon())) {
      return Optional.empty();
    }
    TableDefinition definition =
        migrates ? state.definition().withSchema(schema) : state.definition();
    return Optional.of(
        new Change(purpose, definition.withProperties(properties), added, removed, slots(state)));
  }

  private Map<String, Long> slots(TableState state) {
    Map<String, Long> slots = new TreeMap<>();
    if (purpose == Change.Purpose.RETRACT) {
      long rows =
          removed.stream().mapToLong(DataFile::rows).sum()
              - added.stream().mapToLong(NewFile::rows).sum();
      // Count at least one row even if a file's count is unknown, because the side table is
      // searched for repeats only when this is above zero.
      slots.put(Slots.RETRACTED, state.retractedRows() + Math.max(1, rows));
      retractedUpTo.forEach(
          (partition, time) -> {
            String slot = Slots.retractedUpTo(partition);
            slots.put(slot, Math.max(time, state.slots().getOrDefault(slot, time)));
          });
    }
    return slots;
  }
}
