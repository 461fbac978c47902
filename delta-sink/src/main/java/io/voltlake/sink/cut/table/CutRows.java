package io.voltlake.sink.cut.table;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnBuilder;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.cut.Cut;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Cuts as rows, one for each position. See docs/format.md. */
final class CutRows {
  static final Schema SCHEMA =
      Schema.ofStream(
          List.of(
              new Column("cut", ColumnType.BIGINT),
              new Column("complete_through", ColumnType.TIMESTAMP),
              new Column("stream", ColumnType.VARCHAR),
              new Column("last_sequence_number", ColumnType.BIGINT),
              new Column("missing_rows", ColumnType.BIGINT),
              new Column("rolled_back_rows", ColumnType.BIGINT),
              new Column("whole", ColumnType.BOOLEAN),
              new Column("database_started", ColumnType.TIMESTAMP),
              new Column("exported_through", ColumnType.TIMESTAMP),
              new Column("stored_sequence_number", ColumnType.BIGINT),
              new Column("table_version", ColumnType.BIGINT),
              new Column("mirror_version", ColumnType.BIGINT),
              new Column("permanent", ColumnType.BOOLEAN)));

  private CutRows() {}

  static Block encode(List<Cut> cuts) {
    BlockBuilder rows = new BlockBuilder(SCHEMA);
    for (Cut cut : cuts) {
      for (Cut.Position position : cut.positions()) {
        add(rows, cut, position);
      }
    }
    return rows.build();
  }

  private static void add(BlockBuilder rows, Cut cut, Cut.Position position) {
    for (int unused :
        List.of(Schema.TRANSACTION_ID, Schema.SEQUENCE_NUMBER, Schema.SITE_ID, Schema.OPERATION)) {
      rows.column(unused).addNull();
    }
    // The log keeps the bounds of this column for every file, so a reader can skip files by time.
    rows.column(Schema.EXPORT_TIMESTAMP).addLong(micros(cut.completeThrough()));
    rows.column(Schema.PARTITION_ID).addLong(position.partition());
    column(rows, "cut").addLong(cut.number());
    column(rows, "complete_through").addLong(micros(cut.completeThrough()));
    column(rows, "stream").addString(position.stream());
    column(rows, "last_sequence_number").addLong(position.lastSequence());
    column(rows, "missing_rows").addLong(position.missingRows());
    column(rows, "rolled_back_rows").addLong(position.rolledBackRows());
    column(rows, "whole").addBoolean(cut.whole());
    column(rows, "database_started").addLong(micros(cut.databaseStarted()));
    column(rows, "exported_through").addLong(position.exportedThrough());
    column(rows, "stored_sequence_number").addLong(position.storedSequence());
    add(column(rows, "table_version"), position.tableVersion());
    add(column(rows, "mirror_version"), position.mirrorVersion());
    column(rows, "permanent").addBoolean(cut.permanent());
    rows.endRow();
  }

  private static void add(ColumnBuilder column, OptionalLong value) {
    value.ifPresentOrElse(column::addLong, column::addNull);
  }

  /** Each row as a cut that has only that row's position. */
  static List<Cut> decode(Block block) {
    List<Cut> parts = new ArrayList<>();
    for (int row = 0; row < block.rows(); row++) {
      Cut.Position position =
          new Cut.Position(
              column(block, "stream").getString(row),
              block.column(Schema.PARTITION_ID).getLong(row),
              column(block, "last_sequence_number").getLong(row),
              column(block, "exported_through").getLong(row),
              column(block, "missing_rows").getLong(row),
              column(block, "rolled_back_rows").getLong(row),
              column(block, "stored_sequence_number").getLong(row),
              optional(column(block, "table_version"), row),
              optional(column(block, "mirror_version"), row));
      parts.add(
          new Cut(
              column(block, "cut").getLong(row),
              instant(column(block, "complete_through").getLong(row)),
              instant(column(block, "database_started").getLong(row)),
              column(block, "whole").getBoolean(row),
              column(block, "permanent").getBoolean(row),
              List.of(position)));
    }
    return parts;
  }

  static long micros(Instant time) {
    return time.toEpochMilli() * 1000;
  }

  private static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  private static OptionalLong optional(ColumnVector column, int row) {
    return column.isNull(row) ? OptionalLong.empty() : OptionalLong.of(column.getLong(row));
  }

  private static ColumnBuilder column(BlockBuilder rows, String name) {
    return rows.column(SCHEMA.positionOf(name));
  }

  private static ColumnVector column(Block block, String name) {
    return block.column(SCHEMA.positionOf(name));
  }
}
