package io.voltlake.sink.text;

import io.voltlake.connector.row.Column;
import io.voltlake.sink.ddl.Definition;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A stream or table as DDL declares it. All names are in lower case.
 *
 * @param columns its own columns, without VoltDB's six
 * @param triggers what a table exports: insert, delete, update_old, update_new, migrate
 */
public record Relation(
    String name,
    Kind kind,
    List<Column> columns,
    List<String> primaryKey,
    @Nullable String partitionColumn,
    boolean exported,
    Set<String> triggers) {
  /** The statement that created it. */
  public enum Kind {
    STREAM,
    TABLE
  }

  public Relation {
    columns = List.copyOf(columns);
    primaryKey = List.copyOf(primaryKey);
    triggers = Set.copyOf(triggers);
  }

  static Relation of(Definition table) {
    return new Relation(
        table.name(),
        table.isStream() ? Kind.STREAM : Kind.TABLE,
        table.columns(),
        table.primaryKey(),
        table.partitionColumn(),
        table.exported(),
        table.triggers());
  }

  /** Whether it is a table whose changes are exported. */
  public boolean implicitStream() {
    return kind == Kind.TABLE && exported;
  }
}
