package io.voltlake.sink.files;

import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.text.BadRecord;
import io.voltlake.sink.text.Fields;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * Finds numbers that a spreadsheet has cut to its 15 digits and padded with zeros. One such number
 * may be chance, so a column is refused only if none of its values in the file has more digits.
 */
final class LongNumbers {
  private static final int SPREADSHEET_DIGITS = 15;
  private static final int PARTITION_BITS = (1 << 14) - 1;

  private final Map<String, BadFile> suspects = new LinkedHashMap<>();
  private final Set<String> intact = new HashSet<>();

  /** Looks at the first {@code columns} fields of a row that was read with this schema. */
  void inspect(Fields fields, Schema schema, int columns, long line) {
    int omitted = schema.size() - fields.count();
    for (int field = 0; field < columns; field++) {
      ColumnType type = schema.column(field + omitted).type();
      String column = schema.column(field + omitted).name();
      if (fields.length(field) > SPREADSHEET_DIGITS
          && (type == ColumnType.BIGINT || type == ColumnType.DECIMAL)
          && !intact.contains(column)) {
        BigDecimal value = new BigDecimal(fields.text(field).trim());
        if (value.stripTrailingZeros().precision() > SPREADSHEET_DIGITS) {
          intact.add(column);
        } else if (looksCut(value, type)
            && !(field + omitted == Schema.TRANSACTION_ID && endsInPartition(value, fields))) {
          suspects.putIfAbsent(column, refusal(column, fields.text(field), line));
        }
      }
    }
  }

  void check() throws BadFile {
    for (Map.Entry<String, BadFile> suspect : suspects.entrySet()) {
      if (!intact.contains(suspect.getKey())) {
        throw suspect.getValue();
      }
    }
  }

  /** The exporter writes every decimal with twelve places, and a spreadsheet does not. */
  private static boolean looksCut(BigDecimal value, ColumnType type) {
    return type == ColumnType.BIGINT
        ? value.precision() - value.scale() > SPREADSHEET_DIGITS
        : value.precision() >= SPREADSHEET_DIGITS && value.scale() != ColumnType.DECIMAL_SCALE;
  }

  /** A transaction id's low bits are its partition, or all ones if it spans partitions. */
  private static boolean endsInPartition(BigDecimal transaction, Fields fields) {
    long low = transaction.longValue() & PARTITION_BITS;
    return low == PARTITION_BITS || Long.toString(low).equals(fields.text(Schema.PARTITION_ID));
  }

  private static BadFile refusal(String column, String value, long line) {
    return new BadFile(
        line,
        "column %s: %s looks rounded by a spreadsheet: the file was saved again, and no value of this column has more than 15 significant digits. Use the exporter's original file, or set import.trust.long.numbers=true if the values are right"
            .formatted(column, BadRecord.show(value)));
  }
}
