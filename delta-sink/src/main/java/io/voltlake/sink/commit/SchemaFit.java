package io.voltlake.sink.commit;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.connector.row.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where a block's columns go in a table. A table only ever gains columns. */
public final class SchemaFit {
  private static final Pattern FORBIDDEN = Pattern.compile("[ ,;{}()=\\p{Cntrl}]");
  private static final int MAX_COLUMNS = 4096;

  private final TableSpec spec;
  private final String location;

  SchemaFit(TableSpec spec, String location) {
    this.spec = spec;
    this.location = location;
  }

  /** Whether a column of one type can hold every value of another. */
  public static boolean holds(ColumnType column, ColumnType values) {
    return column == values
        || (column.isInteger() && values.isInteger() && column.width() > values.width());
  }

  /** Where migration keeps the old values of a column that changed to an unrelated type. */
  public static Column keptAside(Column column) {
    return new Column(column.name() + "_" + column.type(), column.type());
  }

  /** The table with whatever columns it lacks for these rows. */
  TableDefinition extend(TableDefinition table, Schema rows) throws Refusal {
    List<Column> added = new ArrayList<>();
    for (Column column : rows.columns()) {
      if (!isExcluded(column) && table.schema().positionOf(destination(table, column).name()) < 0) {
        checkNew(table, column);
        added.add(column);
      }
    }
    if (table.schema().size() + added.size() > MAX_COLUMNS) {
      throw refusal(
          "a table may have at most "
              + MAX_COLUMNS
              + " columns. Leave some out with columns.exclude.");
    }
    return added.isEmpty()
        ? table
        : table.withSchema(
            new Schema(Stream.concat(table.schema().columns().stream(), added.stream()).toList()));
  }

  /** The same values under the table's column names, without the columns left out. */
  Block place(TableDefinition table, Block block) throws Refusal {
    List<Column> columns = new ArrayList<>();
    List<ColumnVector> values = new ArrayList<>();
    for (int position = 0; position < block.schema().size(); position++) {
      Column column = block.schema().column(position);
      if (!isExcluded(column)) {
        columns.add(destination(table, column));
        values.add(block.column(position));
      }
    }
    return new Block(new Schema(columns), block.rows(), values);
  }

  /** A new table must not be laid out by a column that it cannot use. */
  void checkPartitioning(Schema rows) throws Refusal {
    Partitioning wanted = spec.partitioning();
    int position = rows.positionOf(wanted.source());
    if (position < 0 || !wanted.accepts(rows.column(position).type())) {
      throw refusal(
          "partition.by=%s needs a column %s, a TIMESTAMP for date and hour, a DATE for date, or an integer, VARCHAR, DATE or BOOLEAN for value. Correct that setting."
              .formatted(wanted.text(), wanted.source()));
    }
  }

  private boolean isExcluded(Column column) {
    return spec.excludedColumns().contains(column.name()) && !Schema.METADATA.contains(column);
  }

  private Column destination(TableDefinition table, Column column) throws Refusal {
    int position = table.schema().positionOf(column.name());
    if (position < 0 || holds(table.schema().column(position).type(), column.type())) {
      return column;
    } else if (table.schema().columns().contains(keptAside(column))) {
      return keptAside(column);
    }
    throw refusal(
        "column %s is %s in the table but now arrives as %s, so this stream waits. Run: voltlake migrate %s --column %s --type %s"
            .formatted(
                column.name(),
                table.schema().column(position).type(),
                column.type(),
                spec.id().stream(),
                column.name(),
                column.type()));
  }

  private void checkNew(TableDefinition table, Column column) throws Refusal {
    if (FORBIDDEN.matcher(column.name()).find()) {
      throw refusal(
          "Delta allows no space, control character or any of ,;{}()= in a column's name. Rename '%s', or leave it out with columns.exclude."
              .formatted(column.name()));
    } else if (table.partitionColumns().contains(column.name())
        || table.foreignColumns().contains(column.name())) {
      throw refusal(
          "the table already uses the name %s for another purpose. Rename that column, or leave it out with columns.exclude."
              .formatted(column.name()));
    }
  }

  private Refusal refusal(String reason) {
    return Refusal.incompatible(location + ": " + reason);
  }
}
