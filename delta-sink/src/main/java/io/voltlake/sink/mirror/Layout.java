package io.voltlake.sink.mirror;

import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.SchemaFit;
import io.voltlake.sink.commit.TableDefinition;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a mirror holds.
 *
 * @param columns the VoltDB table's columns, less those that are left out
 * @param key the names of those that identify a row. Every file is sorted by them
 */
record Layout(List<Column> columns, List<String> key) {
  static final String KEY = TableDefinition.MIRROR_KEY;

  /** Where and when the change that wrote a row was exported. They are null in a synced row. */
  static final List<Column> OURS =
      List.of(
          Schema.METADATA.get(Schema.PARTITION_ID), Schema.METADATA.get(Schema.EXPORT_TIMESTAMP));

  Layout {
    columns = List.copyOf(columns);
    key = List.copyOf(key);
  }

  static Layout of(TableDefinition mirror) {
    return new Layout(
        mirror.schema().columns().stream().filter(column -> !OURS.contains(column)).toList(),
        List.of(mirror.properties().getOrDefault(KEY, "").split(",")));
  }

  /** The columns of the mirror's files. */
  Schema schema() {
    return new Schema(Stream.concat(columns.stream(), OURS.stream()).toList());
  }

  /** The same rows with only the key's columns. */
  Layout keyOnly() {
    return new Layout(columns.stream().filter(column -> key.contains(column.name())).toList(), key);
  }

  /** Whether files written under an earlier layout can stay as they are. */
  boolean canKeepFilesOf(Layout earlier) {
    return key.equals(earlier.key) && columns.containsAll(earlier.columns);
  }

  /** Those of another table's columns whose values fit this layout's, after the ones given. */
  Schema readableFrom(Schema table, List<Column> first) {
    Schema own = new Schema(columns);
    Stream<Column> fitting =
        table.columns().stream()
            .filter(column -> own.positionOf(column.name()) >= 0)
            .filter(
                column ->
                    SchemaFit.holds(
                        own.column(own.positionOf(column.name())).type(), column.type()));
    return new Schema(Stream.concat(first.stream(), fitting).toList());
  }
}
