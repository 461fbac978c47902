package io.voltlake.check.audit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.voltdb.VoltTable;

/** Reads a VoltDB table in key order, a page a transaction, so that no query holds it up long. */
final class VoltPages {
  private final VoltConnection volt;
  private final VoltSource source;
  private final RowFormat format;
  private final String condition;
  private int pageRows;

  /** Only rows that meet the SQL condition are read. */
  VoltPages(VoltConnection volt, VoltSource source, RowFormat format, String condition) {
    this.volt = volt;
    this.source = source;
    this.format = format;
    this.condition = condition;
    this.pageRows = source.pageRows();
  }

  static List<String> columns(VoltConnection volt, String table) {
    try {
      VoltTable none = volt.query("SELECT * FROM " + table + " LIMIT 0", List.of());
      return IntStream.range(0, none.getColumnCount())
          .mapToObj(column -> none.getColumnName(column).toLowerCase(Locale.ROOT))
          .toList();
    } catch (VoltConnection.RefusedException e) {
      throw new CannotAuditException(
          "Cannot read %s: %s. --source must be a table, not a stream."
              .formatted(table, e.getMessage()),
          e);
    }
  }

  void forEach(Consumer<VoltRow> visitor) {
    List<Object> after = List.of();
    while (true) {
      // A page has one row more than is used, to show that the key does not repeat across pages.
      ResultPage page = new ResultPage(page(after));
      String previous = null;
      while (page.advance()) {
        Object[] values = page.values();
        VoltRow row = format.voltRow(values);
        if (row.key().equals(previous)) {
          throw unfitKey(
              "it is " + (source.showValues() ? previous : "the same") + " in more than one row");
        }
        previous = row.key();
        if (page.rowIndex() < pageRows) {
          after = Arrays.asList(values).subList(0, source.key().size());
          if (after.contains(null)) {
            throw unfitKey("it is null in a row");
          }
          visitor.accept(row);
        }
      }
      if (page.rowCount() <= pageRows) {
        return;
      }
    }
  }

  private VoltTable page(List<Object> after) {
    List<Object> parameters = new ArrayList<>();
    String where = after.isEmpty() ? condition : condition + " AND " + beyond(0, after, parameters);
    while (true) {
      try {
        return volt.query(
            "SELECT %s FROM %s WHERE %s ORDER BY %s LIMIT %d"
                .formatted(
                    String.join(", ", format.columns()),
                    source.table(),
                    where,
                    String.join(", ", source.key()),
                    pageRows + 1L),
            parameters);
      } catch (VoltConnection.RefusedException e) {
        // VoltDB limits a result to 50 MB, so wide rows need smaller pages.
        if (pageRows == 1) {
          throw new CannotAuditException(
              "Cannot read " + source.table() + ": " + e.getMessage(), e);
        }
        pageRows = Math.max(1, pageRows / 4);
      }
    }
  }

  /** The condition for keys after this one, in a form that lets VoltDB seek in an index. */
  private String beyond(int part, List<Object> key, List<Object> parameters) {
    String column = source.key().get(part);
    Object value = ResultPage.asParameter(key.get(part));
    parameters.add(value);
    if (part == key.size() - 1) {
      return column + " > ?";
    }
    parameters.add(value);
    return "%s >= ? AND (%s > ? OR (%s))"
        .formatted(column, column, beyond(part + 1, key, parameters));
  }

  private CannotAuditException unfitKey(String reason) {
    return new CannotAuditException(
        "%s is not a key of %s: %s. Give --key all the columns of its primary key, or leave --key out."
            .formatted(String.join(",", source.key()), source.table(), reason));
  }
}
