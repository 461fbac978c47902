package io.voltlake.sink.text;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The streams and tables that a VoltDB DDL script leaves behind. Statements that shape neither,
 * such as procedures, views and indexes, are passed over. A fault is a {@link SettingsException}
 * that names the file and line.
 */
public final class Ddl {
  private final Map<String, RelationDraft> drafts = new TreeMap<>();

  Ddl() {}

  public static Ddl read(Path file) {
    Ddl ddl = new Ddl();
    ddl.apply(file);
    return ddl;
  }

  public static Ddl parse(String script) {
    Ddl ddl = new Ddl();
    DdlScript.parse(script, ddl::execute);
    return ddl;
  }

  public Optional<Relation> find(String name) {
    return Optional.ofNullable(drafts.get(name.toLowerCase(Locale.ROOT))).map(RelationDraft::build);
  }

  /** In the order of their names. */
  public List<Relation> relations() {
    return drafts.values().stream().map(RelationDraft::build).toList();
  }

  /** Runs a further script, in which CREATE replaces an earlier definition. */
  void apply(Path file) {
    DdlScript.read(file, this::execute);
  }

  private void execute(Statement statement) {
    if (statement.accept("create", "stream")) {
      create(Relation.Kind.STREAM, statement);
    } else if (statement.accept("create", "table")) {
      create(Relation.Kind.TABLE, statement);
    } else if (statement.accept("alter", "stream") || statement.accept("alter", "table")) {
      existing(statement).alter(statement);
    } else if (statement.accept("drop", "stream") || statement.accept("drop", "table")) {
      statement.accept("if", "exists");
      drafts.remove(statement.name());
    } else if (statement.accept("partition", "table")) {
      RelationDraft table = existing(statement);
      statement.accept("on", "column");
      table.partitionOn(statement.name());
    } else if (statement.accept("export", "table")) {
      existing(statement).markExported();
    }
  }

  private void create(Relation.Kind kind, Statement statement) {
    statement.accept("if", "not", "exists");
    String name = statement.name();
    RelationDraft draft = new RelationDraft(name, kind);
    draft.create(statement);
    drafts.put(name, draft);
  }

  private RelationDraft existing(Statement statement) {
    String name = statement.name();
    RelationDraft draft = drafts.get(name);
    if (draft == null) {
      throw statement.error(name + " has not been created; put its CREATE statement first");
    }
    return draft;
  }
}
