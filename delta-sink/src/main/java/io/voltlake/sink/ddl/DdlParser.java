package io.voltlake.sink.ddl;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Runs DDL scripts one after another, and keeps the streams and tables that they leave behind.
 * CREATE replaces an earlier definition. A fault is a SettingsException that names the file and
 * line.
 */
public final class DdlParser {
  private final Map<String, Definition> definitions = new TreeMap<>();

  public DdlParser run(Path file) {
    DdlScript.read(file, this::execute);
    return this;
  }

  public DdlParser run(String script) {
    DdlScript.parse(script, this::execute);
    return this;
  }

  /** In the order of their names. */
  public List<Definition> definitions() {
    return List.copyOf(definitions.values());
  }

  private void execute(Statement statement) {
    if (statement.accept("create", "stream")) {
      create(true, statement);
    } else if (statement.accept("create", "table")) {
      create(false, statement);
    } else if (statement.accept("alter", "stream") || statement.accept("alter", "table")) {
      existing(statement).alter(statement);
    } else if (statement.accept("drop", "stream") || statement.accept("drop", "table")) {
      statement.accept("if", "exists");
      definitions.remove(statement.name());
    } else if (statement.accept("partition", "table")) {
      Definition table = existing(statement);
      statement.accept("on", "column");
      table.partitionOn(statement.name());
    } else if (statement.accept("export", "table")) {
      existing(statement).markExported();
    }
  }

  private void create(boolean stream, Statement statement) {
    statement.accept("if", "not", "exists");
    String name = statement.name();
    Definition definition = new Definition(name, stream);
    definition.create(statement);
    definitions.put(name, definition);
  }

  private Definition existing(Statement statement) {
    String name = statement.name();
    Definition definition = definitions.get(name);
    if (definition == null) {
      throw statement.error(name + " has not been created; put its CREATE statement first");
    }
    return definition;
  }
}
