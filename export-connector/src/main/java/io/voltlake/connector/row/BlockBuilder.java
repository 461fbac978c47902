package io.voltlake.connector.row;

import java.util.ArrayList;
import java.util.List;

/** Builds blocks row by row: one value into each column, then {@link #endRow}. Reusable. */
public final class BlockBuilder {
  private final Schema schema;
  private final ColumnBuilder[] columns;
  private int rows;

  public BlockBuilder(Schema schema) {
    this.schema = schema;
    this.columns = schema.columns().stream().map(ColumnBuilder::new).toArray(ColumnBuilder[]::new);
  }

  public Schema schema() {
    return schema;
  }

  public ColumnBuilder column(int position) {
    return columns[position];
  }

  public void endRow() {
    endRows(1);
  }

  /** Ends several rows at once, for a caller that fills one column after another. */
  public void endRows(int count) {
    for (ColumnBuilder column : columns) {
      if (column.rows() != rows + count) {
        throw new IllegalStateException("every column needs exactly one value a row");
      }
    }
    rows += count;
  }

  /** Forgets the values added since the last row ended. */
  public void abandonRow() {
    truncate(rows);
  }

  /** Keeps only the first rows. */
  public void truncate(int keptRows) {
    rows = Math.min(rows, keptRows);
    for (ColumnBuilder column : columns) {
      column.truncate(rows);
    }
  }

  /** Copies a row from a block of the same schema. */
  public void addRow(Block source, int row) {
    for (int position = 0; position < columns.length; position++) {
      columns[position].addFrom(source.column(position), row);
    }
    endRow();
  }

  public int rows() {
    return rows;
  }

  public long sizeInBytes() {
    long size = 0;
    for (ColumnBuilder column : columns) {
      size += column.encodedLength();
    }
    return size;
  }

  /** Returns the ended rows and starts again, empty. */
  public Block build() {
    abandonRow();
    List<ColumnVector> vectors = new ArrayList<>();
    for (ColumnBuilder column : columns) {
      vectors.add(column.build());
    }
    Block block = new Block(schema, rows, vectors);
    truncate(0);
    return block;
  }
}
