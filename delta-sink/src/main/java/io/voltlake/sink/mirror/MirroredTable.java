package io.voltlake.sink.mirror;

import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.catalog.CatalogSettings;
import io.voltlake.sink.columns.ColumnRules;
import io.voltlake.sink.columns.ColumnSettings;
import io.voltlake.sink.columns.HashRecord;
import io.voltlake.sink.columns.Hasher;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.SchemaFit;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.text.Relation;
import io.voltlake.sink.volt.VoltSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The table that a mirror follows.
 *
 * @param read the columns that a sync reads, with the types that VoltDB gives them
 * @param order the key by which a sync pages through the table
 */
record MirroredTable(Layout layout, Schema read, List<String> order) {
  private static final TableDefinition NO_TABLE =
      new TableDefinition(Schema.ofStream(List.of()), List.of(), List.of(), Map.of());
  private static final List<String> CHANGES =
      List.of("insert", "update_old", "update_new", "delete");

  /**
   * Works out a mirror's layout, or says why the table cannot have a mirror. The columns are those
   * in VoltDB's catalog or, with no connection, those of the stream's table.
   */
  static MirroredTable describe(
      String stream, Settings settings, Mirror.Environment environment, StreamView view)
      throws IOException {
    Optional<Relation> declared = environment.declarations().of(stream);
    boolean live = environment.database().isPresent();
    if (live && declared.isEmpty()) {
      throw refusal(
          stream,
          "VoltDB has no table of that name. Create it, or remove stream.%s.mirror."
              .formatted(stream));
    }
    List<String> key = keyOf(stream, settings, declared);
    List<String> order =
        declared.map(Relation::primaryKey).filter(primary -> !primary.isEmpty()).orElse(key);
    Set<String> excluded = ColumnSettings.names(settings, ColumnSettings.EXCLUDE);
    Set<String> hashed = ColumnSettings.names(settings, ColumnSettings.HASH);
    if (view.definition().isPresent()) {
      checkHashing(stream, settings, view.definition().get());
    }
    List<Column> read =
        live
            ? declared.orElseThrow().columns().stream()
                .filter(column -> !excluded.contains(column.name()))
                .toList()
            : view.ownColumns();
    List<Column> columns = new ArrayList<>();
    for (Column column : declared.map(Relation::columns).orElse(List.of())) {
      if (column.type() == ColumnType.TIMESTAMP
          && hashed.contains(column.name())
          && key.contains(column.name())) {
        throw refusal(
            stream,
            "a hash keeps only the milliseconds of its key %s, so two rows could share one. Take it off columns.hash."
                .formatted(column.name()));
      }
    }
    if (live) {
      // A sync stores rows that no append has checked.
      new ColumnRules(stream, settings)
          .checkNames(
              view.definition().orElse(NO_TABLE),
              Schema.ofStream(declared.orElseThrow().columns()));
    }
    for (Column column : Hasher.hashed(new Schema(read), hashed).columns()) {
      columns.add(widest(stream, column, view.schema()));
    }
    Schema all = new Schema(read);
    for (String name : live ? Stream.concat(key.stream(), order.stream()).toList() : key) {
      if (all.positionOf(name) < 0) {
        throw refusal(
            stream,
            "it has no column %s. Set stream.%s.view.key to some of: %s"
                .formatted(
                    name,
                    stream,
                    read.stream().map(Column::name).collect(Collectors.joining(", "))));
      }
    }
    return new MirroredTable(new Layout(columns, key), all, order);
  }

  /** The mirror's key. It needs no table, so the settings can be checked before any row comes. */
  static List<String> keyOf(String stream, Settings settings, Optional<Relation> declared)
      throws Refusal {
    Relation table = declared.filter(found -> !isStreamWithKey(found, settings)).orElse(null);
    if (table != null && table.kind() != Relation.Kind.TABLE) {
      throw refusal(
          stream,
          "it is a stream, which holds no rows. Remove stream.%s.mirror.".formatted(stream));
    } else if (table != null && table.triggers().equals(Set.of("migrate"))) {
      throw refusal(
          stream,
          "it migrates its rows, and VoltDB exports no other change of such a table. Its stream's table keeps the rows that moved out. Set stream.%s.mirror=false."
              .formatted(stream));
    } else if (table != null && !table.triggers().containsAll(CHANGES)) {
      throw refusal(
          stream,
          "it does not export %s. Export it ON INSERT, UPDATE, DELETE; docs/existing-tables.md says how."
              .formatted(
                  CHANGES.stream()
                      .filter(change -> !table.triggers().contains(change))
                      .collect(Collectors.joining(", "))));
    }
    List<String> primary = table == null ? List.of() : table.primaryKey();
    List<String> key = settings.find(CatalogSettings.VIEW_KEY).orElse(primary);
    if (key.isEmpty()) {
      throw refusal(
          stream,
          "%s. Set stream.%s.view.key to the columns that identify a row%s."
              .formatted(
                  table == null ? "its key is not known" : "it has no primary key",
                  stream,
                  table == null ? ", or set volt.servers or schema.ddl" : ""));
    }
    for (String name : ColumnSettings.names(settings, ColumnSettings.EXCLUDE)) {
      if (key.contains(name) || primary.contains(name)) {
        throw refusal(
            stream,
            "columns.exclude leaves out %s, which is part of its key. Take it off that list."
                .formatted(name));
      }
    }
    return key;
  }

  /** The stream's table keeps an integer column wide after VoltDB has narrowed it. */
  private static Column widest(String stream, Column declared, Schema table) throws Refusal {
    int position = table.positionOf(declared.name());
    Column stored = position < 0 ? declared : table.column(position);
    if (SchemaFit.holds(stored.type(), declared.type())) {
      return stored;
    } else if (SchemaFit.holds(declared.type(), stored.type())) {
      return declared;
    }
    throw refusal(
        stream,
        "column %s is now %s, but %s in the stream's table. Run: voltlake migrate %s --column %s --type %s"
            .formatted(
                declared.name(),
                declared.type(),
                stored.type(),
                stream,
                declared.name(),
                declared.type()));
  }

  /** A mirror waits unless its table, its stream's and the settings hash the same columns. */
  static void checkHashing(String stream, Settings settings, TableDefinition table) throws Refusal {
    Set<String> clear = HashRecord.inClear(table, settings);
    Set<String> unlisted = HashRecord.of(table).hashed();
    unlisted.removeAll(ColumnSettings.names(settings, ColumnSettings.HASH));
    unlisted.removeAll(ColumnSettings.names(settings, ColumnSettings.EXCLUDE));
    if (!clear.isEmpty()) {
      throw refusal(stream, HashRecord.remainsInClear(stream, clear));
    } else if (!unlisted.isEmpty()) {
      throw refusal(
          stream,
          "the lake holds %s hashed. Add that to columns.hash, and set hash.key."
              .formatted(String.join(", ", unlisted)));
    }
  }

  static Refusal refusal(String stream, String reason) {
    return Refusal.incompatible("cannot mirror " + stream + ": " + reason);
  }

  /** With no database to compare it with, such a stream's mirror has each key's newest row. */
  private static boolean isStreamWithKey(Relation declared, Settings settings) {
    return declared.kind() == Relation.Kind.STREAM
        && !VoltSettings.isConnected(settings)
        && settings.find(CatalogSettings.VIEW_KEY).isPresent();
  }
}
