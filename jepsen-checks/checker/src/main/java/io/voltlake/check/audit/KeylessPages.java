package io.voltlake.check.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.voltdb.VoltTable;
import org.voltdb.VoltType;

/**
 * Reads a VoltDB table that has no key. It pages by the values of the first column, and splits the
 * rows that share one value by the next column. Equal rows are thus read in one transaction, and
 * writes meanwhile cannot make it skip or repeat a row, as they would with OFFSET.
 */
final class KeylessPages {
  /** The types whose values SQL and Java compare alike. */
  private static final Set<VoltType> ORDERED =
      Set.of(
          VoltType.TINYINT,
          VoltType.SMALLINT,
          VoltType.INTEGER,
          VoltType.BIGINT,
          VoltType.DECIMAL,
          VoltType.TIMESTAMP,
          VoltType.STRING);

  private final VoltConnection volt;
  private final VoltSource source;
  private final RowFormat format;
  private final Consumer<VoltRow> visitor;

  private record Filter(String sql, List<Object> parameters) {
    Filter and(String condition, Object... more) {
      return new Filter(
          sql + " AND " + condition, Stream.concat(parameters.stream(), Stream.of(more)).toList());
    }
  }

  KeylessPages(
      VoltConnection volt, VoltSource source, RowFormat format, Consumer<VoltRow> visitor) {
    this.volt = volt;
    this.source = source;
    this.format = format;
    this.visitor = visitor;
  }

  /** Visits the rows that meet the SQL condition. */
  void read(String condition) {
    Filter all = new Filter(condition, List.of());
    ResultPage none = new ResultPage(query(all, " LIMIT 0"));
    read(
        all,
        IntStream.range(0, format.columns().size())
            .filter(column -> none.isOneOf(column, ORDERED))
            .boxed()
            .toList());
  }

  private void read(Filter filter, List<Integer> pagingColumns) {
    String limit = " LIMIT " + (source.pageRows() + 1L);
    List<Object[]> rows = rows(query(filter, pagingColumns.isEmpty() ? "" : limit));
    if (pagingColumns.isEmpty() || rows.size() <= source.pageRows()) {
      rows.forEach(this::visit);
      return;
    }
    int column = pagingColumns.get(0);
    String name = format.columns().get(column);
    List<Integer> others = pagingColumns.subList(1, pagingColumns.size());
    read(filter.and(name + " IS NULL"), others);
    String inOrder = " ORDER BY " + name + limit;
    rows = rows(query(filter.and(name + " IS NOT NULL"), inOrder));
    while (rows.size() > source.pageRows()) {
      // The page may hold only some of the rows with its last value, so those are read apart.
      Object last = rows.get(rows.size() - 1)[column];
      rows.stream().filter(row -> !Objects.equals(row[column], last)).forEach(this::visit);
      read(filter.and(name + " = ?", last), others);
      rows = rows(query(filter.and(name + " > ?", last), inOrder));
    }
    rows.forEach(this::visit);
  }

  private void visit(Object[] values) {
    visitor.accept(format.voltRow(values));
  }

  private VoltTable query(Filter filter, String ending) {
    try {
      return volt.query(
          "SELECT %s FROM %s WHERE %s%s"
              .formatted(String.join(", ", format.columns()), source.table(), filter.sql(), ending),
          filter.parameters());
    } catch (VoltConnection.RefusedException e) {
      throw new CannotAuditException(
          "Cannot read %s: %s. If the result was too large, lower --page-size or give --key."
              .formatted(source.table(), e.getMessage()),
          e);
    }
  }

  private static List<Object[]> rows(VoltTable result) {
    ResultPage page = new ResultPage(result);
    List<Object[]> rows = new ArrayList<>();
    while (page.advance()) {
      rows.add(page.values());
    }
    return rows;
  }
}
