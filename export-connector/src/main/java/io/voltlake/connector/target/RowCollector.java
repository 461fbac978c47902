package io.voltlake.connector.target;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnBuilder;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.voltdb.VoltType;
import org.voltdb.exportclient.ExportRow;
import org.voltdb.types.GeographyPointValue;
import org.voltdb.types.GeographyValue;
import org.voltdb.types.TimestampType;

/** Gathers VoltDB's rows into a block. */
final class RowCollector {
  /** Larger buffers go back to VoltDB's heap after each block. */
  private static final int KEPT_BYTES = 128 << 10;

  private final WellKnownText geography = new WellKnownText();
  private List<String> names = Collections.emptyList();
  private List<VoltType> types = Collections.emptyList();
  private @Nullable BlockBuilder builder;
  private @Nullable Method toLocalDate;

  /** Whether the row has the columns of those gathered so far. */
  boolean fits(ExportRow row) {
    return same(names, row.names) && same(types, row.types);
  }

  /** The rows of one schema share their lists, so this seldom compares elements. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean same(List<?> known, List<?> given) {
    return known == given || known.equals(given);
  }

  /** Adds a row. If it does not fit, the gathered rows must have been taken. */
  void add(ExportRow row) {
    if (builder == null || !fits(row)) {
      builder = new BlockBuilder(schemaOf(row));
    }
    names = row.names;
    types = row.types;
    for (int position = 0; position < row.values.length; position++) {
      addValue(builder.column(position), row.values[position]);
    }
    builder.endRow();
  }

  long sizeInBytes() {
    return builder == null ? 0 : builder.sizeInBytes();
  }

  /** The rows gathered since the last call, or null if there are none. */
  @Nullable Block take() {
    if (builder == null || builder.rows() == 0) {
      return null;
    }
    Block block = builder.build();
    if (block.sizeInBytes() > KEPT_BYTES) {
      builder = null;
    }
    return block;
  }

  /** Forgets rows that were not taken. It cannot fail. */
  void discard() {
    if (sizeInBytes() > 0) {
      builder = null;
    }
  }

  private void addValue(ColumnBuilder column, @Nullable Object value) {
    if (value == null) {
      column.addNull();
    } else if (value instanceof String) {
      column.addString((String) value);
    } else if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      column.addLong(((Number) value).longValue());
    } else if (value instanceof Double) {
      column.addDouble((Double) value);
    } else if (value instanceof BigDecimal) {
      column.addDecimal((BigDecimal) value);
    } else if (value instanceof TimestampType) {
      column.addLong(((TimestampType) value).getTime());
    } else if (value instanceof byte[]) {
      column.addBytes((byte[]) value, 0, ((byte[]) value).length);
    } else if (value instanceof GeographyPointValue) {
      column.addString(geography.of((GeographyPointValue) value));
    } else if (value instanceof GeographyValue) {
      column.addString(geography.of((GeographyValue) value));
    } else if (value instanceof Boolean) {
      column.addBoolean((Boolean) value);
    } else {
      column.addLong(dateOf(value).toEpochDay());
    }
  }

  /** VoltDB's DateType exists only in newer servers, so this jar cannot name it. */
  private LocalDate dateOf(Object value) {
    try {
      if (toLocalDate == null) {
        toLocalDate = value.getClass().getMethod("toLocalDate");
      }
      return (LocalDate) toLocalDate.invoke(value);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          "this connector cannot carry a " + value.getClass().getName() + "; upgrade it", e);
    }
  }

  private static Schema schemaOf(ExportRow row) {
    List<Column> own = new ArrayList<>();
    for (int position = Schema.METADATA.size(); position < row.names.size(); position++) {
      String name = row.names.get(position);
      own.add(new Column(name, typeOf(name, row.types.get(position))));
    }
    return Schema.ofStream(own);
  }

  /** Goes by name, since each version of VoltDB has its own set of constants. */
  private static ColumnType typeOf(String column, VoltType type) {
    switch (type.name()) {
      case "TINYINT":
      case "SMALLINT":
      case "INTEGER":
      case "BIGINT":
      case "FLOAT":
      case "DECIMAL":
      case "TIMESTAMP":
      case "DATE":
      case "BOOLEAN":
      case "VARBINARY":
        return ColumnType.valueOf(type.name());
      case "STRING":
      case "GEOGRAPHY_POINT":
      case "GEOGRAPHY":
        return ColumnType.VARCHAR;
      default:
        throw new IllegalArgumentException(
            "column " + column + " has the type " + type + ", which this connector cannot carry");
    }
  }
}
