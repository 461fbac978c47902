package io.voltlake.sink.commit;

import io.voltlake.connector.row.Block;
import java.util.List;
import java.util.Optional;

/**
 * The rules that another engine has put on a table's columns, which Delta obliges every writer to
 * keep.
 *
 * @param notNull the columns that are NOT NULL
 * @param invariants the columns that have an invariant: an SQL condition, which we cannot evaluate
 */
public record Constraints(List<String> notNull, List<String> invariants) {
  public static final Constraints NONE = new Constraints(List.of(), List.of());

  /** Why these rows, under the table's column names, must not be stored, if so. */
  Optional<String> whyRefused(Block rows, List<String> partitionColumns, boolean nullPartition) {
    if (!invariants.isEmpty()) {
      return Optional.of(
          "another engine gave column %s an invariant, which Voltlake cannot check. Remove delta.invariants from that column with that engine."
              .formatted(invariants.get(0)));
    }
    return notNull.stream()
        .filter(name -> partitionColumns.contains(name) ? nullPartition : hasNull(rows, name))
        .findFirst()
        .map(
            name ->
                "another engine made column %s NOT NULL, and a row has no value for it. With that engine, run: ALTER TABLE ... ALTER COLUMN %s DROP NOT NULL"
                    .formatted(name, name));
  }

  private static boolean hasNull(Block rows, String column) {
    int position = rows.schema().positionOf(column);
    return position < 0 || rows.column(position).nextNull(0, rows.rows()) < rows.rows();
  }
}
