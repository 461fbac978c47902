package io.voltlake.sink.ddl;

import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stream or table as the statements so far have shaped it. Names are in lower case. */
public final class Definition {
  private static final int MAX_COLUMNS = 1024;
  private static final Set<String> OTHER_CLAUSES =
      Set.of("unique", "assumeunique", "limit", "check", "foreign", "using");

  private final String name;
  private final boolean stream;
  private final List<Column> columns = new ArrayList<>();
  private final Set<String> triggers = new HashSet<>();
  private List<String> primaryKey = List.of();
  private String primaryKeyName = "";
  private @Nullable String partitionColumn;
  private boolean exported;

  Definition(String name, boolean stream) {
    this.name = name;
    this.stream = stream;
  }

  public String name() {
    return name;
  }

  public boolean isStream() {
    return stream;
  }

  public List<Column> columns() {
    return List.copyOf(columns);
  }

  public List<String> primaryKey() {
    return primaryKey;
  }

  public @Nullable String partitionColumn() {
    return partitionColumn;
  }

  public boolean exported() {
    return exported;
  }

  public Set<String> triggers() {
    return Set.copyOf(triggers);
  }

  /** Reads a CREATE statement from after the name. */
  void create(Statement statement, Function<Statement, Definition> existing) {
    clausesBeforeColumns(statement);
    for (Statement element : statement.list()) {
      if (element.accept("like")) {
        columns.addAll(existing.apply(element).columns);
      } else {
        add(element);
      }
    }
    while (statement.hasMore()) {
      clause(statement);
    }
  }

  /** Reads the CREATE statement of a view that migrates its rows, from after the name. */
  void createView(Statement statement, Function<Statement, Definition> existing) {
    clausesBeforeColumns(statement);
    ViewColumns.of(statement, existing)
        .forEach(column -> insert(columns.size(), column, statement));
  }

  private void clausesBeforeColumns(Statement statement) {
    while (statement.hasMore()
        && !statement.peek().equals("(")
        && (stream || !statement.peek().equals("as"))) {
      clause(statement);
    }
  }

  /** Reads an ALTER statement from after the name. */
  void alter(Statement statement) {
    boolean adds = statement.accept("add");
    boolean changes = !adds && statement.accept("alter");
    if (statement.contains("export", "to") || statement.contains("migrate", "to")) {
      clause(statement);
    } else if (adds) {
      add(statement);
    } else if (changes) {
      change(statement);
    } else if (statement.accept("drop")) {
      drop(statement);
    } else if (!statement.accept("using")) {
      throw statement.error("expected ADD, DROP or ALTER after " + name);
    }
  }

  /** Reads one clause outside the column list, or moves past a token of no interest. */
  private void clause(Statement statement) {
    if (statement.accept("partition", "on", "column")) {
      partitionOn(statement.name());
    } else if (statement.accept("export", "to")) {
      export(statement);
    } else if (statement.accept("migrate", "to")) {
      target(statement);
      triggers.add("migrate");
    } else if (statement.accept("with")) {
      while (statement.accept("key") || statement.accept("value")) {
        statement.list();
      }
    } else if (statement.accept("create") || statement.accept("alter")) {
      throw statement.error("a semicolon is missing after the definition of " + name);
    } else {
      statement.skip();
    }
  }

  void partitionOn(@Nullable String column) {
    partitionColumn = column;
  }

  void markExported() {
    exported = true;
  }

  private void target(Statement statement) {
    exported = true;
    statement.name();
    do {
      statement.name();
    } while (statement.accept(".") || statement.accept("-"));
  }

  private void export(Statement statement) {
    target(statement);
    triggers.clear();
    if (statement.accept("on")) {
      do {
        String trigger = statement.name();
        triggers.addAll(
            trigger.equals("update") ? Set.of("update_old", "update_new") : Set.of(trigger));
      } while (statement.accept(","));
    } else if (!stream) {
      triggers.add("insert");
    }
  }

  private void add(Statement definition) {
    String constraint = definition.accept("constraint") ? definition.name() : "";
    if (definition.accept("primary", "key")) {
      primaryKey = definition.list().stream().map(Statement::name).toList();
      primaryKeyName = constraint;
    } else if (constraint.isEmpty() && !OTHER_CLAUSES.contains(definition.peek())) {
      definition.accept("column");
      addColumn(definition);
    }
  }

  private void addColumn(Statement definition) {
    String column = definition.name();
    if (definition.peek().equals("identity")) {
      primaryKey = List.of(column);
    }
    Column typed = typed(column, definition);
    int position = columns.size();
    while (definition.hasMore()) {
      String constraint = definition.accept("constraint") ? definition.name() : "";
      if (definition.accept("primary", "key") || definition.accept("identity")) {
        primaryKey = List.of(column);
        primaryKeyName = constraint;
      } else if (definition.accept("before")) {
        position = positionOf(definition.name(), definition);
      } else if (!definition.accept("as", "identity")) {
        definition.skip();
      }
    }
    insert(position, typed, definition);
  }

  private void insert(int position, Column column, Statement statement) {
    if (columns.size() == MAX_COLUMNS) {
      throw statement.error(name + " has more than VoltDB's " + MAX_COLUMNS + " columns");
    } else if (Stream.concat(Schema.METADATA.stream(), columns.stream())
        .anyMatch(other -> other.name().equals(column.name()))) {
      throw statement.error(name + " already has a column " + column.name());
    }
    columns.add(position, column);
  }

  private void change(Statement statement) {
    if (!statement.accept("using")) {
      statement.accept("column");
      String column = statement.name();
      int position = positionOf(column, statement);
      if (statement.accept("set", "data", "type")
          || !(statement.accept("set") || statement.accept("drop"))) {
        columns.set(position, typed(column, statement));
      }
    }
  }

  private void drop(Statement statement) {
    if (statement.accept("primary", "key")) {
      primaryKey = List.of();
    } else if (statement.accept("constraint")) {
      primaryKey = statement.name().equals(primaryKeyName) ? List.of() : primaryKey;
    } else if (statement.accept("column")
        || !(statement.accept("ttl")
            || statement.accept("using")
            || statement.accept("limit", "partition"))) {
      Column dropped = columns.remove(positionOf(statement.name(), statement));
      primaryKey = primaryKey.contains(dropped.name()) ? List.of() : primaryKey;
    }
  }

  ColumnType typeOf(String column, Statement statement) {
    return columns.get(positionOf(column, statement)).type();
  }

  private int positionOf(String column, Statement statement) {
    int position = columns.stream().map(Column::name).toList().indexOf(column);
    if (position < 0) {
      throw statement.error(name + " has no column " + column);
    }
    return position;
  }

  private Column typed(String column, Statement definition) {
    String type = definition.name();
    String problem = "column " + column + " of " + name + " has the unknown type " + type;
    return new Column(column, VoltTypes.named(type).orElseThrow(() -> definition.error(problem)));
  }
}
