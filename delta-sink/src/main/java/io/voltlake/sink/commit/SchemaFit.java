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

  /**
   * Migration's first choice for the old values of a column that changed to an unrelated type. A
   * stream may have such a column of its own, so only {@link TableDefinition#setAside} tells.
   */
  public static Column keptAside(Column column) {
    return new Column(column.name() + "_" + column.type(), column.type());
  }

  String location() {
    return location;
  }

  /** The table with whatever columns it lacks for these blocks. */
  TableDefinition extend(TableDefinition table, List<Block> blocks) throws Refusal {
    TableDefinition extended = table;
    for (Schema schema : blocks.stream().map(Block::schema).distinct().toList()) {
      extended = extend(extended, schema);
    }
    return extended;
  }

  /** The table with whatever columns it lacks for these rows. */
  TableDefinition extend(TableDefinition table, Schema arriving) throws Refusal {
    return withColumns(spec.masking().admit(table, arriving), spec.masking().mask(arriving));
  }

  /** See {@link Masking#begin}. */
  TableDefinition beginMasking(TableDefinition table, Ledger ledger) {
    return spec.masking().begin(table, ledger);
  }

  /** The rows as they may be stored. Only these go into files, paths and the checksum. */
  List<Block> mask(List<Block> arriving) {
    return arriving.stream().map(spec.masking()::mask).toList();
  }

  private TableDefinition withColumns(TableDefinition table, Schema rows) throws Refusal {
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
    if (position < 0) {
      return column;
    } else if (spec.id().kind() == TableId.Kind.STREAM
        && table.holdsSetAsideValues(column.name())) {
      throw nameTaken(column);
    }
    ColumnType held = table.schema().column(position).type();
    return holds(held, column.type())
        ? column
        : table.setAside(column).orElseThrow(() -> needsMigration(table, column, held));
  }

  private Refusal needsMigration(TableDefinition table, Column column, ColumnType held) {
    // Earlier releases set values aside without a record, and only the operator knows if one did.
    String unrecorded =
        table.schema().columns().contains(keptAside(column)) && !holds(column.type(), held)
            ? " If an earlier migration put such values in %s, add --already-set-aside to this command."
                .formatted(keptAside(column).name())
            : "";
    return refusal(
        "column %s is %s in the table but now arrives as %s, so this stream waits.%s Run: voltlake migrate %s --column %s --type %s"
            .formatted(
                column.name(),
                held,
                column.type(),
                unrecorded,
                spec.id().stream(),
                column.name(),
                column.type()));
  }

  private Refusal nameTaken(Column column) {
    return refusal(
        "the table already uses the name %s for another purpose. Rename that column, or leave it out with columns.exclude."
            .formatted(column.name()));
  }

  private void checkNew(TableDefinition table, Column column) throws Refusal {
    if (FORBIDDEN.matcher(column.name()).find()) {
      throw refusal(
          "Delta allows no space, control character or any of ,;{}()= in a column's name. Rename '%s', or leave it out with columns.exclude."
              .formatted(column.name()));
    } else if (table.partitionColumns().contains(column.name())
        || table.foreignColumns().contains(column.name())) {
      throw nameTaken(column);
    }
  }

  private Refusal refusal(String reason) {
    return Refusal.incompatible(location + ": " + reason);
  }
}
