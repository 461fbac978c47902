package io.voltlake.sink.commit;

import io.voltlake.connector.row.Schema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Live files exchanged for others in one commit.
 *
 * @param basis the definition under which the files were read; the rewrite is void if it changed
 * @param schema the table's columns afterwards
 */
public record Rewrite(
    Change.Purpose purpose,
    TableDefinition basis,
    Schema schema,
    List<DataFile> removed,
    List<NewFile> added) {
  /** Compaction or retraction, which leave the columns alone. */
  public Rewrite(
      Change.Purpose purpose, TableDefinition basis, List<DataFile> removed, List<NewFile> added) {
    this(purpose, basis, basis.schema(), removed, added);
  }

  /** The commit that carries it out, unless the table has moved on in a way that voids it. */
  Optional<Change> plan(TableState state) {
    boolean retypes = !schema.equals(basis.schema());
    boolean columnsHold =
        retypes
            ? state.definition().schema().equals(basis.schema())
                && state.files().size() == removed.size()
            : state.definition().schema().columns().containsAll(basis.schema().columns());
    if (!columnsHold
        || !removed.stream().allMatch(file -> state.files().containsKey(file.key()))
        || added.stream().anyMatch(file -> file.createdMillis() < state.vacuumHorizon())) {
      return Optional.empty();
    }
    Map<String, Long> slots = new TreeMap<>();
    if (purpose == Change.Purpose.RETRACT) {
      long rows =
          removed.stream().mapToLong(DataFile::rows).sum()
              - added.stream().mapToLong(NewFile::rows).sum();
      // At least one, even if a file's count is unknown: above zero, the side table is searched.
      slots.put(Slots.RETRACTED, state.retractedRows() + Math.max(1, rows));
    }
    return Optional.of(
        new Change(
            purpose,
            retypes ? state.definition().withSchema(schema) : state.definition(),
            added,
            removed,
            slots));
  }
}
