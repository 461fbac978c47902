package io.voltlake.sink.mirror;

import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.ColumnBuilder;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.connector.target.WellKnownText;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import org.voltdb.PrivateVoltTableFactory;
import org.voltdb.VoltTable;
import org.voltdb.VoltType;
import org.voltdb.types.GeographyPointValue;
import org.voltdb.types.GeographyValue;
import org.voltdb.types.TimestampType;

/** Copies a query's result into a block, with the values that VoltDB's export would give. */
final class ResultRows {
  /** A result starts with its header's length, a status and a column count; the types follow. */
  private static final int FIRST_TYPE_AT = 7;

  private ResultRows() {}

  static void copy(VoltTable received, BlockBuilder page) {
    VoltTable result = withOldTypes(received, page.schema());
    WellKnownText geography = new WellKnownText();
    while (result.advanceRow()) {
      for (int position = 0; position < page.schema().size(); position++) {
        copyValue(
            result,
            position,
            page.schema().column(position).type(),
            page.column(position),
            geography);
      }
      page.endRow();
    }
  }

  /** Our client is older than DATE and BOOLEAN, which are laid out like INTEGER and TINYINT. */
  private static VoltTable withOldTypes(VoltTable result, Schema columns) {
    ByteBuffer received = result.getBuffer().position(0);
    ByteBuffer bytes = ByteBuffer.allocate(received.remaining()).put(received).flip();
    for (int position = 0; position < columns.size(); position++) {
      ColumnType type = columns.column(position).type();
      if (type == ColumnType.DATE || type == ColumnType.BOOLEAN) {
        bytes.put(
            FIRST_TYPE_AT + position,
            (type == ColumnType.DATE ? VoltType.INTEGER : VoltType.TINYINT).getValue());
      }
    }
    return PrivateVoltTableFactory.createVoltTableFromBuffer(bytes, true);
  }

  private static void copyValue(
      VoltTable row, int position, ColumnType type, ColumnBuilder column, WellKnownText geography) {
    VoltType given = row.getColumnType(position);
    // Text stays bytes, since VoltDB does not insist that it is valid UTF-8.
    Object value =
        given == VoltType.STRING ? row.getStringAsBytes(position) : row.get(position, given);
    if (row.wasNull()) {
      column.addNull();
      return;
    }
    switch (type) {
      case TINYINT, SMALLINT, INTEGER, BIGINT -> column.addLong(((Number) value).longValue());
      case FLOAT -> column.addDouble((Double) value);
      case DECIMAL -> column.addDecimal((BigDecimal) value);
      case TIMESTAMP -> column.addLong(((TimestampType) value).getTime());
      case BOOLEAN -> column.addBoolean((Byte) value != 0);
      case DATE -> column.addLong(date((Integer) value).toEpochDay());
      case VARCHAR, VARBINARY -> {
        if (value instanceof byte[] bytes) {
          column.addBytes(bytes, 0, bytes.length);
        } else {
          column.addString(
              value instanceof GeographyValue polygon
                  ? geography.of(polygon)
                  : geography.of((GeographyPointValue) value));
        }
      }
    }
  }

  /** Two bytes of year, one of month and one of day. */
  private static LocalDate date(int packed) {
    return LocalDate.of(packed >> 16, (packed >> 8) & 0xff, packed & 0xff);
  }
}
