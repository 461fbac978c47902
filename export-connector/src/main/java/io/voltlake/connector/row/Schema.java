package io.voltlake.connector.row;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The columns of a block, in order. An exported row has VoltDB's six first. */
public final class Schema {
  public static final int TRANSACTION_ID = 0;
  public static final int EXPORT_TIMESTAMP = 1;
  public static final int SEQUENCE_NUMBER = 2;
  public static final int PARTITION_ID = 3;
  public static final int SITE_ID = 4;
  public static final int OPERATION = 5;

  /** The columns that VoltDB puts before a stream's own, at the positions above. */
  public static final List<Column> METADATA =
      Collections.unmodifiableList(
          Arrays.asList(
              new Column("volt_transaction_id", ColumnType.BIGINT),
              new Column("volt_export_timestamp", ColumnType.TIMESTAMP),
              new Column("volt_export_sequence_number", ColumnType.BIGINT),
              new Column("volt_partition_id", ColumnType.BIGINT),
              new Column("volt_site_id", ColumnType.BIGINT),
              new Column("volt_export_operation", ColumnType.TINYINT)));

  private final Column[] byPosition;
  private final List<Column> columns;
  private final Map<String, Integer> positions = new HashMap<>();

  public Schema(List<Column> columns) {
    this.byPosition = columns.toArray(new Column[0]);
    this.columns = Collections.unmodifiableList(Arrays.asList(byPosition));
    for (Column column : columns) {
      if (positions.put(column.name(), positions.size()) != null) {
        throw new IllegalArgumentException("two columns are named " + column.name());
      }
    }
  }

  /** The schema of exported rows: the six metadata columns, then the stream's own. */
  public static Schema ofStream(List<Column> ownColumns) {
    List<Column> all = new ArrayList<>(METADATA);
    all.addAll(ownColumns);
    return new Schema(all);
  }

  public List<Column> columns() {
    return columns;
  }

  public Column column(int position) {
    return byPosition[position];
  }

  public int size() {
    return byPosition.length;
  }

  /** The position of the column with this lower-case name, or -1. */
  public int positionOf(String name) {
    return positions.getOrDefault(name, -1);
  }

  public boolean startsWithMetadata() {
    return size() >= METADATA.size() && columns.subList(0, METADATA.size()).equals(METADATA);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Schema && columns.equals(((Schema) other).columns);
  }

  @Override
  public int hashCode() {
    return columns.hashCode();
  }

  @Override
  public String toString() {
    return columns.toString();
  }
}
