package io.voltlake.check.audit;

import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.Set;
import org.voltdb.PrivateVoltTableFactory;
import org.voltdb.VoltTable;
import org.voltdb.VoltType;

/**
 * The rows of a query's result as Java values.
 *
 * <p>Our VoltDB client is older than DATE and BOOLEAN columns, and cannot step over either. They
 * are laid out like an INTEGER and a TINYINT, nulls included, so the client is told that they are
 * those, and the numbers are converted here.
 */
final class ResultPage {
  private static final byte DATE = 12;
  private static final byte BOOLEAN = 23;

  /** A result starts with its header's length, a status and a column count; the types follow. */
  private static final int FIRST_TYPE_AT = 7;

  private final byte[] types;
  private final VoltTable table;

  ResultPage(VoltTable result) {
    ByteBuffer received = result.getBuffer().position(0);
    ByteBuffer relabelled = ByteBuffer.allocate(received.remaining()).put(received).flip();
    types = new byte[result.getColumnCount()];
    relabelled.get(FIRST_TYPE_AT, types);
    for (int column = 0; column < types.length; column++) {
      if (types[column] == DATE || types[column] == BOOLEAN) {
        VoltType sameLayout = types[column] == DATE ? VoltType.INTEGER : VoltType.TINYINT;
        relabelled.put(FIRST_TYPE_AT + column, sameLayout.getValue());
      }
    }
    table = PrivateVoltTableFactory.createVoltTableFromBuffer(relabelled, true);
  }

  /** A value of {@link #values} as a query's parameter. VoltDB reads both new types from text. */
  static Object asParameter(Object value) {
    return value instanceof LocalDate || value instanceof Boolean ? value.toString() : value;
  }

  /** Moves to the next row, if there is one. */
  boolean advance() {
    return table.advanceRow();
  }

  /** Whether the column has one of these types. A DATE or a BOOLEAN has none. */
  boolean isOneOf(int column, Set<VoltType> wanted) {
    return wanted.stream().anyMatch(type -> type.getValue() == types[column]);
  }

  int rowIndex() {
    return table.getActiveRowIndex();
  }

  int rowCount() {
    return table.getRowCount();
  }

  /** The current row, with null for NULL. */
  Object[] values() {
    Object[] values = new Object[types.length];
    for (int column = 0; column < values.length; column++) {
      Object value = table.get(column, table.getColumnType(column));
      if (!table.wasNull()) {
        values[column] =
            switch (types[column]) {
              case DATE -> date((Integer) value);
              case BOOLEAN -> (Byte) value != 0;
              default -> value;
            };
      }
    }
    return values;
  }

  /** Two bytes of year, one of month and one of day: 0x07e8021d is 2024-02-29. */
  private static LocalDate date(int packed) {
    return LocalDate.of(packed >> 16, (packed >> 8) & 0xff, packed & 0xff);
  }
}
