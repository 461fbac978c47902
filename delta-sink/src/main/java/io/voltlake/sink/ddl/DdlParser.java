package io.voltlake.sink.ddl;

import io.voltlake.sink.config.SettingsException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Runs DDL scripts one after another, and keeps the streams, tables and migrating views that they
 * leave behind. CREATE replaces an earlier definition.
 *
 * <p>A fault in something that exports is a {@link SettingsException} with the file and line. Any
 * other fault must not block the streams, so it only puts its table among the {@link #unreadable}.
 */
public final class DdlParser {
  private final Map<String, Definition> definitions = new TreeMap<>();
  private final Map<String, String> faults = new TreeMap<>();
  private final Set<String> views = new HashSet<>();

  public DdlParser run(Path file) {
    DdlScript.read(file, this::execute);
    return checked();
  }

  public DdlParser run(String script) {
    DdlScript.parse(script, this::execute);
    return checked();
  }

  /** Those that could be read, in the order of their names. */
  public List<Definition> definitions() {
    return definitions.values().stream().filter(one -> !faults.containsKey(one.name())).toList();
  }

  /** For each name that could not be read, the place and the cause. */
  public Map<String, String> unreadable() {
    return Map.copyOf(faults);
  }

  /** A script with no EXPORT clause at all is taken to list the streams that are to be read. */
  private DdlParser checked() {
    boolean namesTargets = definitions.values().stream().anyMatch(Definition::exported);
    faults.forEach(
        (name, fault) -> {
          Definition faulty = Objects.requireNonNull(definitions.get(name));
          boolean needed = namesTargets ? faulty.exported() : faulty.isStream();
          if (needed && !views.contains(name)) {
            throw new SettingsException(fault);
          }
        });
    return this;
  }

  private void execute(Statement statement) {
    boolean stream =
        statement.contains("create", "stream") || statement.contains("alter", "stream");
    if (statement.accept("create", "stream") || statement.accept("create", "table")) {
      Definition created = create(statement, stream);
      attempt(created, statement, table -> table.create(statement, this::existing));
    } else if (statement.contains("migrate", "to") && statement.accept("create", "view")) {
      Definition created = create(statement, false);
      views.add(created.name());
      attempt(created, statement, view -> view.createView(statement, this::existing));
    } else if (statement.accept("alter", "stream") || statement.accept("alter", "table")) {
      attempt(named(statement, stream), statement, table -> table.alter(statement));
    } else if (statement.accept("drop", "stream")
        || statement.accept("drop", "table")
        || statement.accept("drop", "view")) {
      statement.accept("if", "exists");
      forget(statement.name());
    } else if (statement.accept("partition", "table")) {
      Definition table = named(statement, false);
      statement.accept("on", "column");
      attempt(table, statement, same -> same.partitionOn(statement.name()));
    } else if (statement.accept("replicate", "table")) {
      named(statement, false).partitionOn(null);
    } else if (statement.accept("export", "table")) {
      named(statement, false).markExported();
    }
  }

  private Definition create(Statement statement, boolean stream) {
    statement.accept("if", "not", "exists");
    Definition created = new Definition(statement.name(), stream);
    forget(created.name());
    definitions.put(created.name(), created);
    return created;
  }

  private void forget(String name) {
    definitions.remove(name);
    faults.remove(name);
    views.remove(name);
  }

  private void attempt(Definition table, Statement statement, Consumer<Definition> step) {
    // Checked before parsing, because a syntax error could come before the EXPORT clause.
    if (statement.contains("export", "to") || statement.contains("migrate", "to")) {
      table.markExported();
    }
    try {
      step.accept(table);
    } catch (SettingsException e) {
      faults.putIfAbsent(table.name(), String.valueOf(e.getMessage()));
    }
  }

  /** What a statement changes. A table that another script creates is merely unreadable. */
  private Definition named(Statement statement, boolean stream) {
    String name = statement.name();
    if (!definitions.containsKey(name)) {
      SettingsException missing = notCreated(name, statement);
      if (stream) {
        throw missing;
      }
      definitions.put(name, new Definition(name, false));
      faults.put(name, String.valueOf(missing.getMessage()));
    }
    return definitions.get(name);
  }

  /** What a statement takes its columns from. */
  private Definition existing(Statement statement) {
    String name = statement.name();
    if (faults.containsKey(name)) {
      throw new SettingsException(faults.get(name));
    } else if (!definitions.containsKey(name)) {
      throw notCreated(name, statement);
    }
    return definitions.get(name);
  }

  private static SettingsException notCreated(String name, Statement statement) {
    return statement.error(name + " has not been created; put its CREATE statement first");
  }
}
