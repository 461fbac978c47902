package io.voltlake.check.table;

import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.TimestampType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The current row of a scan; it moves on when the callback returns. Columns are numbered in the
 * order in which they were asked for.
 */
public final class TableRow {
  private static final Map<Class<?>, Getter> GETTERS =
      Map.ofEntries(
          getter(BooleanType.class, ColumnVector::getBoolean),
          getter(ByteType.class, ColumnVector::getByte),
          getter(ShortType.class, ColumnVector::getShort),
          getter(IntegerType.class, ColumnVector::getInt),
          getter(LongType.class, ColumnVector::getLong),
          getter(FloatType.class, ColumnVector::getFloat),
          getter(DoubleType.class, ColumnVector::getDouble),
          getter(DecimalType.class, ColumnVector::getDecimal),
          getter(StringType.class, ColumnVector::getString),
          getter(BinaryType.class, ColumnVector::getBinary),
          getter(DateType.class, (values, row) -> LocalDate.ofEpochDay(values.getInt(row))),
          getter(
              TimestampType.class,
              (values, row) -> Instant.EPOCH.plus(values.getLong(row), ChronoUnit.MICROS)));

  private final List<String> names;
  private final ColumnVector[] columns;
  private int row;

  TableRow(List<String> names, ColumnarBatch batch) {
    this.names = names;
    this.columns =
        names.stream()
            .map(name -> batch.getColumnVector(batch.getSchema().indexOf(name)))
            .toArray(ColumnVector[]::new);
  }

  void moveTo(int newRow) {
    row = newRow;
  }

  public boolean isNull(int column) {
    return columns[column].isNullAt(row);
  }

  /** A whole number of any width, or a timestamp in microseconds. It must not be null. */
  public long getLong(int column) {
    ColumnVector values = columns[column];
    DataType type = values.getDataType();
    if (!values.isNullAt(row)) {
      if (type instanceof LongType || type instanceof TimestampType) {
        return values.getLong(row);
      } else if (type instanceof IntegerType) {
        return values.getInt(row);
      } else if (type instanceof ShortType) {
        return values.getShort(row);
      } else if (type instanceof ByteType) {
        return values.getByte(row);
      }
    }
    throw new IllegalArgumentException(
        "Column " + names.get(column) + " holds " + get(column) + ", not a whole number.");
  }

  /** A boxed primitive, BigDecimal, String, byte[], Instant or LocalDate. */
  public @Nullable Object get(int column) {
    ColumnVector values = columns[column];
    if (values.isNullAt(row)) {
      return null;
    }
    Getter getter = GETTERS.get(values.getDataType().getClass());
    if (getter == null) {
      throw new IllegalArgumentException(
          "Column "
              + names.get(column)
              + " is a "
              + values.getDataType()
              + ", which VoltDB lacks.");
    }
    return getter.get(values, row);
  }

  /** A copy that outlives the scan. */
  public Map<String, Object> toMap() {
    Map<String, Object> values = new LinkedHashMap<>();
    for (int column = 0; column < columns.length; column++) {
      values.put(names.get(column), get(column));
    }
    return values;
  }

  private static Map.Entry<Class<?>, Getter> getter(Class<?> type, Getter getter) {
    return Map.entry(type, getter);
  }

  private interface Getter {
    Object get(ColumnVector values, int row);
  }
}
