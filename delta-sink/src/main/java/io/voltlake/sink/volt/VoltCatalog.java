package io.voltlake.sink.volt;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.voltlake.connector.row.ColumnType;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.voltdb.VoltTable;
import org.xerial.snappy.Snappy;

/**
 * VoltDB's catalog at one moment. Names are in lower case.
 *
 * @param version changes with the DDL, and is the same on every node
 * @param ddl a script that creates the schema; empty if the server does not give it out
 * @param flushInterval the export flush interval; empty likewise
 * @param columns of every table and stream, in no order
 */
public record VoltCatalog(
    String version,
    Optional<String> ddl,
    Optional<Duration> flushInterval,
    Map<String, List<ColumnSize>> columns,
    Set<String> replicatedTables) {
  /**
   * The room that a column takes in VoltDB's export blocks.
   *
   * @param stored its type in the lake, if its size varies from row to row
   * @param bytesPerStoredByte at most how many bytes one byte of the lake's value stands for
   */
  public record ColumnSize(
      String name, long maxBytes, Optional<ColumnType> stored, int bytesPerStoredByte) {}

  /** Covers the widest type of fixed size, and the length that precedes a variable one. */
  public static final int COLUMN_OVERHEAD = 20;

  /** Covers a row's header and VoltDB's six columns. */
  public static final int ROW_OVERHEAD = 100;

  private static final long MAX_VALUE_BYTES = 1 << 20;

  /** At most how many bytes a row of this stream takes in a block. */
  public long maxRowBytes(String stream) {
    return ROW_OVERHEAD
        + columns.getOrDefault(stream, List.of()).stream()
            .mapToLong(column -> COLUMN_OVERHEAD + column.maxBytes())
            .sum();
  }

  static VoltCatalog read(VoltConnection volt, String version) throws IOException {
    Map<String, List<ColumnSize>> columns = new HashMap<>();
    Map<String, String> partitionColumns = new HashMap<>();
    VoltTable rows = volt.call("@SystemCatalog", "COLUMNS");
    while (rows.advanceRow()) {
      if ("PARTITION_COLUMN".equals(rows.getString("REMARKS"))) {
        partitionColumns.put(name(rows, "TABLE_NAME"), name(rows, "COLUMN_NAME"));
      }
      columns.computeIfAbsent(name(rows, "TABLE_NAME"), table -> new ArrayList<>()).add(size(rows));
    }
    Set<String> replicated = new HashSet<>();
    // The catalog's DDL leaves these statements out.
    StringBuilder partitioning = new StringBuilder();
    VoltTable tables = volt.call("@SystemCatalog", "TABLES");
    while (tables.advanceRow()) {
      String table = name(tables, "TABLE_NAME");
      boolean isTable = tables.getString("TABLE_TYPE").equals("TABLE");
      if (isTable && partitionColumns.containsKey(table)) {
        partitioning.append(
            "PARTITION TABLE " + table + " ON COLUMN " + partitionColumns.get(table) + ";\n");
      } else if (isTable) {
        replicated.add(table);
      }
    }
    String dump = dump(volt);
    Optional<String> schema = field(dump, "schema \"([^\"]*)\"");
    return new VoltCatalog(
        version,
        schema.isPresent() ? Optional.of(decode(schema.get()) + partitioning) : Optional.empty(),
        field(dump, "exportFlushInterval (\\d{1,10})").map(Long::parseLong).map(Duration::ofMillis),
        columns,
        replicated);
  }

  /**
   * Only this call tells what a table exports, and the flush interval. Its answer also holds the
   * users' password hashes, so it is never kept or logged.
   */
  private static String dump(VoltConnection volt) throws IOException {
    try {
      return volt.call("@ExplainCatalog").fetchRow(0).getString(0);
    } catch (VoltConnection.Refused unsupported) {
      return "";
    }
  }

  private static Optional<String> field(String dump, String pattern) {
    return Pattern.compile("(?m)^set \\S+ " + pattern + "$")
        .matcher(dump)
        .results()
        .findFirst()
        .map(found -> found.group(1));
  }

  /**
   * The catalog holds its DDL as a line of hex for each statement, compressed with Snappy, in
   * base64.
   */
  private static String decode(String schema) throws IOException {
    try {
      byte[] hex = Snappy.uncompress(Base64.getDecoder().decode(schema));
      return new String(hex, US_ASCII)
          .lines()
          .map(statement -> new String(HexFormat.of().parseHex(statement), UTF_8) + "\n")
          .collect(Collectors.joining());
    } catch (IllegalArgumentException e) {
      throw new IOException("VoltDB's catalog has its DDL in a form that we cannot read", e);
    }
  }

  private static ColumnSize size(VoltTable row) {
    String name = name(row, "COLUMN_NAME");
    long declared = row.getLong("COLUMN_SIZE");
    long size = row.wasNull() ? MAX_VALUE_BYTES : declared;
    return switch (row.getString("TYPE_NAME")) {
      // The size may be in characters, of up to four bytes each.
      case "VARCHAR" ->
          new ColumnSize(
              name, Math.min(4 * size, MAX_VALUE_BYTES), Optional.of(ColumnType.VARCHAR), 1);
      case "VARBINARY" -> new ColumnSize(name, size, Optional.of(ColumnType.VARBINARY), 1);
      // A vertex takes 24 bytes in VoltDB, and at least four characters as text.
      case "GEOGRAPHY" -> new ColumnSize(name, size, Optional.of(ColumnType.VARCHAR), 8);
      default -> new ColumnSize(name, 0, Optional.empty(), 0);
    };
  }

  static String name(VoltTable row, String column) {
    return row.getString(column).toLowerCase(Locale.ROOT);
  }
}
