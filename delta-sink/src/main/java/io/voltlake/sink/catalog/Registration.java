package io.voltlake.sink.catalog;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.cut.table.CutTable;
import io.voltlake.sink.lake.LakeSettings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The statements that register tables with one engine. None of them writes to a table. */
public final class Registration {
  private final Engine engine;
  private final String catalogPrefix;
  private final String schema;

  public Registration(Engine engine, Settings settings) {
    this.engine = engine;
    this.catalogPrefix =
        settings.find(CatalogSettings.CATALOG).map(name -> engine.name(name) + ".").orElse("");
    this.schema =
        settings.find(CatalogSettings.SCHEMA).orElseGet(() -> settings.get(LakeSettings.SOURCE));
  }

  /** All the statements, in order and without their semicolons. */
  public List<String> statements(List<LakeTable> tables) {
    requireDistinctNames(tables);
    List<String> statements = new ArrayList<>(List.of(createSchema()));
    for (LakeTable table : tables) {
      statements.add(createTable(table));
      if (engine == Engine.DATABRICKS) {
        statements.add(syncColumns(table));
      }
      if (table.hasView()) {
        statements.add(createView(table));
      }
    }
    statements.addAll(settledViews(tables).values());
    return statements;
  }

  String createSchema() {
    return "CREATE SCHEMA IF NOT EXISTS " + catalogPrefix + engine.name(schema);
  }

  String createTable(LakeTable table) {
    String name = qualified(table.name());
    String location = engine.text(engine.location(table.location()));
    return switch (engine) {
      case DATABRICKS, SPARK ->
          "CREATE TABLE IF NOT EXISTS %s USING DELTA LOCATION %s".formatted(name, location);
      case TRINO ->
          "CALL %ssystem.register_table(schema_name => %s, table_name => %s, table_location => %s)"
              .formatted(catalogPrefix, engine.text(schema), engine.text(table.name()), location);
      case DUCKDB ->
          "CREATE OR REPLACE VIEW %s AS SELECT * FROM delta_scan(%s)".formatted(name, location);
    };
  }

  /** Unity Catalog keeps its own copy of a table's columns, which our commits do not update. */
  String syncColumns(LakeTable table) {
    return "REPAIR TABLE " + qualified(table.name()) + " SYNC METADATA";
  }

  String createView(LakeTable table) {
    return "CREATE OR REPLACE VIEW "
        + qualified(table.viewName())
        + " AS\n"
        + (table.isMirror()
            ? "SELECT %s FROM %s"
                .formatted(
                    table.columns().stream().map(engine::name).collect(Collectors.joining(", ")),
                    qualified(table.name()))
            : CurrentState.query(engine, table, qualified(table.name())));
  }

  /** The statements by the views' full names. They need all tables to be registered first. */
  Map<String, String> settledViews(List<LakeTable> tables) {
    Map<String, String> views = new LinkedHashMap<>();
    for (LakeTable table : tables) {
      if (table.streamInCuts().isPresent()) {
        String view = qualified(table.settledName());
        String query =
            Settled.query(
                engine,
                table.streamInCuts().get(),
                qualified(table.name()),
                qualified(CutTable.DIRECTORY));
        views.put(view, "CREATE OR REPLACE VIEW " + view + " AS\n" + query);
      }
    }
    return views;
  }

  String qualified(String name) {
    return catalogPrefix + engine.name(schema) + "." + engine.name(name);
  }

  static void requireDistinctNames(List<LakeTable> tables) {
    Set<String> names = new HashSet<>();
    for (LakeTable table : tables) {
      List<String> own = new ArrayList<>(List.of(table.name()));
      if (table.hasView()) {
        own.add(table.viewName());
      }
      table.streamInCuts().ifPresent(stream -> own.add(table.settledName()));
      for (String name : own) {
        if (!names.add(name)) {
          throw new SettingsException(
              "two tables or views would be named "
                  + name
                  + ". Register their streams apart, each with its own catalog.schema.");
        }
      }
    }
  }
}
