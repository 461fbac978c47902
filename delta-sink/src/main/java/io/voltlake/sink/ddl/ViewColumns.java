package io.voltlake.sink.ddl;

import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.sink.config.SettingsException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Works out the columns of a view from its SELECT. It knows plain columns, COUNT, SUM, MIN, MAX,
 * CAST, TRUNCATE and TIME_WINDOW. It refuses any other expression, since a guessed type could
 * change values.
 */
final class ViewColumns {
  private static final int MAX_DEPTH = 16;

  private final Definition source;

  private ViewColumns(Definition source) {
    this.source = source;
  }

  /** Reads {@code [(name, ...)] AS SELECT expression [[AS] alias], ... FROM stream}. */
  static List<Column> of(Statement view, Function<Statement, Definition> existing) {
    List<Statement> names = view.peek().equals("(") ? view.list() : List.of();
    if (!view.accept("as", "select")) {
      throw view.error("expected AS SELECT");
    }
    List<Statement> selected = view.listUntil("from");
    if (!names.isEmpty() && names.size() != selected.size()) {
      throw view.error(
          "the view names " + names.size() + " columns and selects " + selected.size());
    }
    ViewColumns types = new ViewColumns(existing.apply(view));
    List<Column> columns = new ArrayList<>();
    for (Statement item : selected) {
      // VoltDB calls an expression with no alias C1, C2 and so on, by its place.
      Column column = types.expression(item, "c" + (columns.size() + 1), 0);
      item.accept("as");
      String alias = item.hasMore() ? item.name() : column.name();
      if (item.hasMore()) {
        throw unknown(item, alias);
      }
      columns.add(
          new Column(names.isEmpty() ? alias : names.get(columns.size()).name(), column.type()));
    }
    return columns;
  }

  private Column expression(Statement item, String unnamed, int depth) {
    String word = item.name();
    if (item.accept(".")) {
      word = item.name();
    }
    Column column =
        item.peek().equals("(")
            ? new Column(unnamed, call(word, item, depth))
            : new Column(word, source.typeOf(word, item));
    if (item.hasMore() && !Character.isJavaIdentifierStart(item.peek().charAt(0))) {
      throw unknown(item, item.peek());
    }
    return column;
  }

  private ColumnType call(String function, Statement item, int depth) {
    List<Statement> arguments = item.list();
    if (arguments.isEmpty() || depth == MAX_DEPTH) {
      throw unknown(item, function);
    }
    Statement last = arguments.get(arguments.size() - 1);
    return switch (function) {
      case "count" -> ColumnType.BIGINT;
      case "time_window" -> ColumnType.TIMESTAMP;
      case "min", "max", "truncate" -> argument(last, depth);
      case "sum" -> {
        ColumnType type = argument(last, depth);
        yield type == ColumnType.FLOAT || type == ColumnType.DECIMAL ? type : ColumnType.BIGINT;
      }
      case "cast" -> {
        last.listUntil("as");
        Optional<ColumnType> type = VoltTypes.named(last.name());
        yield type.orElseThrow(() -> unknown(item, function));
      }
      default -> throw unknown(item, function);
    };
  }

  private ColumnType argument(Statement argument, int depth) {
    return expression(argument, "argument", depth + 1).type();
  }

  private static SettingsException unknown(Statement item, String token) {
    return item.error("the type of the expression with '" + token + "' is not known");
  }
}
