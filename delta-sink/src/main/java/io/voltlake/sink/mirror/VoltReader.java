package io.voltlake.sink.mirror;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.cut.ExportStatistics;
import io.voltlake.sink.volt.VoltDatabase;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.voltdb.types.TimestampType;

/** A real VoltDB, as mirrors read it. */
final class VoltReader implements Database {
  /** A page is no larger even if its rows are as wide as declared, whatever those before were. */
  private static final long MAX_PAGE_BYTES = 16 << 20;

  private final VoltDatabase volt;

  VoltReader(VoltDatabase volt) {
    this.volt = volt;
  }

  @Override
  public Position glance(String table) throws IOException {
    ExportStatistics statistics = volt.statistics().only(table::equals);
    if (statistics.replicas().isEmpty()) {
      throw new IOException(
          "VoltDB reports no export for %s. Check that its target is enabled in the deployment file."
              .formatted(table));
    }
    boolean replicated = volt.catalog().replicatedTables().contains(table);
    Map<Long, Long> last = new HashMap<>();
    statistics
        .flushed()
        .forEach(
            (source, count) -> {
              // A replicated table is counted under partition 0, and its rows name 16383.
              if (!replicated || source.partition() == 0 || count > 0) {
                last.put(
                    replicated && source.partition() == 0 ? 16_383 : source.partition(), count);
              }
            });
    return new Position(last, statistics.databaseStarted(), 0);
  }

  @Override
  public Position barrier(String table) throws IOException {
    volt.barrier();
    return glance(table);
  }

  /**
   * VoltDB uses an index only for equal leading columns and one range. So the rows after (1, 5) are
   * asked for as {@code a = 1 AND b > 5}, and then, while the page has room, as {@code a > 1}.
   */
  @Override
  public Block page(
      String table, Schema columns, List<String> key, @Nullable Block after, int wanted)
      throws IOException {
    int rows =
        (int) Math.max(1, Math.min(wanted, MAX_PAGE_BYTES / volt.catalog().maxRowBytes(table)));
    BlockBuilder page = new BlockBuilder(columns);
    for (int depth = after == null ? 0 : key.size() - 1;
        depth >= 0 && page.rows() < rows;
        depth--) {
      List<String> conditions = new ArrayList<>();
      List<Object> arguments = new ArrayList<>();
      for (int position = 0; after != null && position <= depth; position++) {
        String column = quoted(key.get(position));
        if (after.column(position).isNull(0)) {
          conditions.add(column + (position < depth ? " IS NULL" : " IS NOT NULL"));
        } else {
          conditions.add(column + (position < depth ? " = ?" : " > ?"));
          arguments.add(argument(after.column(position)));
        }
      }
      arguments.add(rows - page.rows());
      arguments.add(
          0,
          "SELECT %s FROM %s%s ORDER BY %s LIMIT ?"
              .formatted(
                  list(columns.columns().stream().map(Column::name)),
                  quoted(table),
                  conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions),
                  list(key.stream())));
      ResultRows.copy(volt.connection().call("@AdHoc", arguments.toArray()), page);
    }
    return page.build();
  }

  private static String list(Stream<String> names) {
    return names.map(VoltReader::quoted).collect(Collectors.joining(", "));
  }

  private static String quoted(String name) {
    return '"' + name.toUpperCase(Locale.ROOT).replace("\"", "\"\"") + '"';
  }

  private static Object argument(ColumnVector value) {
    return switch (value.type()) {
      case TINYINT, SMALLINT, INTEGER, BIGINT -> value.getLong(0);
      case FLOAT -> value.getDouble(0);
      case DECIMAL -> value.getDecimal(0);
      case TIMESTAMP -> new TimestampType(value.getLong(0));
      case VARCHAR -> value.getString(0);
      case VARBINARY -> value.getBytes(0);
      case DATE -> LocalDate.ofEpochDay(value.getLong(0)).toString();
      case BOOLEAN -> Boolean.toString(value.getBoolean(0));
    };
  }
}
