package io.voltlake.sink.commit;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.Schema;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;

/** Bounds on the identities in a file, or on those looked for. All are inclusive. */
public record IdentityRange(
    long minPartition,
    long maxPartition,
    long minSequence,
    long maxSequence,
    long earliest,
    long latest) {
  /** The three columns that make a row's identity: partition, sequence number, export time. */
  public static final Schema COLUMNS =
      new Schema(
          List.of(
              Schema.METADATA.get(Schema.PARTITION_ID),
              Schema.METADATA.get(Schema.SEQUENCE_NUMBER),
              Schema.METADATA.get(Schema.EXPORT_TIMESTAMP)));

  /** Builds a range from each column's bounds. An unknown bound excludes nothing. */
  public static IdentityRange of(
      Function<Column, OptionalLong> min, Function<Column, OptionalLong> max) {
    return new IdentityRange(
        min.apply(COLUMNS.column(0)).orElse(Long.MIN_VALUE),
        max.apply(COLUMNS.column(0)).orElse(Long.MAX_VALUE),
        min.apply(COLUMNS.column(1)).orElse(Long.MIN_VALUE),
        max.apply(COLUMNS.column(1)).orElse(Long.MAX_VALUE),
        min.apply(COLUMNS.column(2)).orElse(Long.MIN_VALUE),
        max.apply(COLUMNS.column(2)).orElse(Long.MAX_VALUE));
  }

  /** The {@link #COLUMNS} of a block that has them among others. */
  public static Block identitiesOf(Block rows) {
    return new Block(
        COLUMNS,
        rows.rows(),
        COLUMNS.columns().stream()
            .map(column -> rows.column(rows.schema().positionOf(column.name())))
            .toList());
  }

  public boolean overlaps(IdentityRange other) {
    return minPartition <= other.maxPartition
        && other.minPartition <= maxPartition
        && minSequence <= other.maxSequence
        && other.minSequence <= maxSequence
        && earliest <= other.latest
        && other.earliest <= latest;
  }
}
