package io.voltlake.sink.files.csv;

import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.text.BadRecord;
import io.voltlake.sink.text.Fields;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds numbers that a spreadsheet has cut to its 15 digits and padded with zeros. One such number
 * may be chance, so a column is refused only if none of its values in the file has more digits.
 */
final class RoundedNumbers {
  private static final int SPREADSHEET_DIGITS = 15;
  private static final int PARTITION_BITS = (1 << 14) - 1;

  private final Map<String, BadFile> suspects = new LinkedHashMap<>();
  private final Set<String> intact = new HashSet<>();
  private @Nullable String firstNearMiss;

  /** Looks at all of a row that is not as the exporter writes them. */
  void inspect(Fields fields, Schema schema, long line) {
    int omitted = schema.size() - fields.count();
    for (int field = 0; field < fields.count(); field++) {
      ColumnType type = schema.column(field + omitted).type();
      String column = schema.column(field + omitted).name();
      if (fields.length(field) > SPREADSHEET_DIGITS
          && (type == ColumnType.BIGINT || type == ColumnType.DECIMAL)
          && !intact.contains(column)) {
        BigDecimal value = new BigDecimal(fields.text(field).trim());
        if (value.stripTrailingZeros().precision() > SPREADSHEET_DIGITS) {
          intact.add(column);
        } else if (looksCut(value, type)
            && !(field + omitted == Schema.TRANSACTION_ID && offBy(value, fields) == 0)) {
          suspects.putIfAbsent(column, refusal(column, fields.text(field), line));
        }
      }
    }
  }

  /**
   * Looks at a row that seems to be the exporter's. Round numbers are then no evidence, but two
   * transaction ids that each just miss a possible one are.
   */
  void inspectTransaction(Fields fields, long line) {
    String column = Schema.METADATA.get(Schema.TRANSACTION_ID).name();
    if (fields.length(Schema.TRANSACTION_ID) <= SPREADSHEET_DIGITS || intact.contains(column)) {
      return;
    }
    String text = fields.text(Schema.TRANSACTION_ID);
    BigDecimal id = new BigDecimal(text.trim());
    long offBy = offBy(id, fields);
    if (id.stripTrailingZeros().precision() > SPREADSHEET_DIGITS
        || offBy >= Math.pow(10, id.precision() - SPREADSHEET_DIGITS)) {
      intact.add(column);
    } else if (offBy > 0 && firstNearMiss == null) {
      firstNearMiss = text;
    } else if (offBy > 0 && !text.equals(firstNearMiss)) {
      suspects.putIfAbsent(column, refusal(column, text, line));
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

  /**
   * The distance to the nearest possible transaction id. Its low bits are the row's partition, or
   * all ones if it spans partitions, or zero for a replicated table, whose rows say all ones.
   */
  private static long offBy(BigDecimal transaction, Fields fields) {
    long partition = new BigDecimal(fields.text(Schema.PARTITION_ID).trim()).longValue();
    return LongStream.of(partition == PARTITION_BITS ? 0 : partition, PARTITION_BITS)
        .map(low -> (transaction.longValue() - low) & PARTITION_BITS)
        .map(above -> Math.min(above, PARTITION_BITS + 1 - above))
        .min()
        .orElseThrow();
  }

  private static BadFile refusal(String column, String value, long line) {
    return new BadFile(
        line,
        "column %s: %s looks rounded by a spreadsheet: no value of this column in the file has more than 15 significant digits. Use the exporter's original file, or set import.trust.long.numbers=true if the values are right"
            .formatted(column, BadRecord.show(value)));
  }
}
