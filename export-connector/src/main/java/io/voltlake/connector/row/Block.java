package io.voltlake.connector.row;

import java.util.BitSet;
import java.util.List;

/** Immutable rows of one schema. They may be of several VoltDB partitions, in any order. */
public final class Block {
  private final Schema schema;
  private final int rows;
  private final ColumnVector[] columns;

  public Block(Schema schema, int rows, List<ColumnVector> columns) {
    this.schema = schema;
    this.rows = rows;
    this.columns = columns.toArray(new ColumnVector[0]);
    if (columns.size() != schema.size()) {
      throw new IllegalArgumentException(columns.size() + " columns for the schema " + schema);
    }
    for (int position = 0; position < schema.size(); position++) {
      if (column(position).rows() != rows
          || column(position).type() != schema.column(position).type()) {
        throw new IllegalArgumentException("wrong values for column " + schema.column(position));
      }
    }
  }

  public Schema schema() {
    return schema;
  }

  public int rows() {
    return rows;
  }

  public ColumnVector column(int position) {
    return columns[position];
  }

  public long sizeInBytes() {
    long size = 0;
    for (ColumnVector column : columns) {
      size += column.encodedLength();
    }
    return size;
  }

  /** The rows whose bits are set, in order. */
  public Block select(BitSet wanted) {
    if (wanted.cardinality() == rows) {
      return this;
    }
    BlockBuilder selected = new BlockBuilder(schema);
    for (int row = wanted.nextSetBit(0); row >= 0; row = wanted.nextSetBit(row + 1)) {
      selected.addRow(this, row);
    }
    return selected.build();
  }
}
