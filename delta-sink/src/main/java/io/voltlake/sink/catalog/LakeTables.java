package io.voltlake.sink.catalog;

import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.cut.table.CutTable;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.lake.TableStatus;
import io.voltlake.sink.maintenance.MaintenanceSettings;
import io.voltlake.sink.storage.StorageSettings;
import io.voltlake.sink.volt.VoltSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds the tables to register, from the lake alone. */
public final class LakeTables {
  /** What expiry does to the view over a stream's own table. */
  public static final String VIEW_NEEDS_MIRROR =
      "without a mirror, a current-state view lacks every row whose last change has expired";

  private LakeTables() {}

  /** The tables of the streams named, or of all, with the side tables that they have. */
  public static List<LakeTable> find(
      Settings settings, List<String> streams, Consumer<String> warnings) throws IOException {
    Keys keys = new Keys(settings, warnings);
    List<TableStatus> found = new ArrayList<>();
    try (Lake lake = Lake.reading(settings)) {
      if (streams.isEmpty()) {
        List<IOException> problems = new ArrayList<>();
        found.addAll(lake.statuses(problems::add));
        if (!problems.isEmpty()) {
          throw new IOException(
              problems.get(0).getMessage() + " To go on without it, name the other streams.",
              problems.get(0));
        }
      }
      for (String stream : streams) {
        found.addAll(of(lake, stream));
      }
      if (!streams.isEmpty()) {
        lake.status(CutTable.NAME).filter(LakeTables::isCuts).ifPresent(found::add);
      }
    }
    if (found.isEmpty()) {
      throw new IOException(
          settings.get(StorageSettings.LAKE_URI)
              + " has no table yet. A table appears with its stream's first row.");
    }
    boolean hasCuts = found.stream().anyMatch(LakeTables::isCuts);
    if (!hasCuts && VoltSettings.takesCuts(settings)) {
      warnings.accept("No _settled views: the lake has no cut yet. Register again once it has.");
    }
    List<LakeTable> tables =
        found.stream()
            .map(
                table ->
                    describe(
                        table,
                        keyOf(table, found, keys),
                        hasCuts
                            && settings.forStream(table.stream()).get(VoltSettings.CUT_INCLUDE)))
            .distinct()
            .sorted(Comparator.comparing(LakeTable::name))
            .toList();
    for (TableStatus table : found) {
      boolean expires =
          table.expiredRows() > 0
              || settings
                  .forStream(table.stream())
                  .find(MaintenanceSettings.ROW_RETENTION)
                  .isPresent();
      if (expires
          && table.kind() == TableId.Kind.STREAM
          && tables.stream()
              .anyMatch(each -> each.location().equals(table.location()) && each.hasView())) {
        warnings.accept(
            "%s has a retention.rows, and %s. Set stream.%1$s.mirror=true."
                .formatted(table.stream(), VIEW_NEEDS_MIRROR));
      }
    }
    return tables;
  }

  /** A stream's table, its mirror and its side tables, as far as they exist. One must. */
  public static List<TableStatus> of(Lake lake, String stream) throws IOException {
    List<TableStatus> tables = new ArrayList<>();
    for (TableId.Kind kind : TableId.Kind.values()) {
      lake.status(new TableId(TableId.of(stream).stream(), kind).name()).ifPresent(tables::add);
    }
    if (tables.isEmpty()) {
      throw new IOException(
          lake.store(stream).uri("") + ": no table is here. 'voltlake status' lists the streams.");
    }
    return tables;
  }

  /** Of a stream's table and its mirror, only one has the current-state view. */
  private static List<String> keyOf(TableStatus table, List<TableStatus> all, Keys keys) {
    String mirror = new TableId(table.stream(), TableId.Kind.MIRROR).name();
    if (table.kind() == TableId.Kind.MIRROR) {
      return List.of(table.properties().getOrDefault(TableDefinition.MIRROR_KEY, "").split(","));
    } else if (table.kind() != TableId.Kind.STREAM
        || all.stream().anyMatch(other -> other.stream().equals(mirror))) {
      return List.of();
    }
    return keys.explained(table.stream(), ownColumns(table));
  }

  private static List<String> ownColumns(TableStatus table) {
    return table.schema().columns().stream()
        .filter(column -> !Schema.METADATA.contains(column))
        .map(Column::name)
        .toList();
  }

  private static boolean isCuts(TableStatus table) {
    return table.kind() == TableId.Kind.CUTS;
  }

  private static LakeTable describe(TableStatus table, List<String> key, boolean inCuts) {
    return new LakeTable(
        table.tableName(),
        table.location(),
        ownColumns(table),
        key,
        Optional.of(table.stream()).filter(stream -> inCuts && table.kind() == TableId.Kind.STREAM),
        table.kind() == TableId.Kind.MIRROR);
  }
}
