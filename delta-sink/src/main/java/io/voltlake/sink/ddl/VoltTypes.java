package io.voltlake.sink.ddl;

import io.voltlake.connector.row.ColumnType;
import java.util.Locale;
import java.util.Optional;

/** VoltDB's type names, as DDL and the file exporter's schema files spell them. */
public final class VoltTypes {
  private VoltTypes() {}

  public static Optional<ColumnType> named(String name) {
    return Optional.ofNullable(
        switch (name.toLowerCase(Locale.ROOT)) {
          case "tinyint" -> ColumnType.TINYINT;
          case "smallint" -> ColumnType.SMALLINT;
          case "integer", "int", "identity" -> ColumnType.INTEGER;
          case "bigint" -> ColumnType.BIGINT;
          case "float", "double", "real" -> ColumnType.FLOAT;
          case "decimal", "dec", "numeric" -> ColumnType.DECIMAL;
          case "timestamp" -> ColumnType.TIMESTAMP;
          case "varchar", "string", "char", "character", "geography", "geography_point" ->
              ColumnType.VARCHAR;
          case "date" -> ColumnType.DATE;
          case "boolean" -> ColumnType.BOOLEAN;
          case "varbinary" -> ColumnType.VARBINARY;
          default -> null;
        });
  }
}
