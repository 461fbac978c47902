package io.voltlake.check.audit;

import io.voltlake.check.history.Digest;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.TableRow;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.voltdb.types.GeographyPointValue;
import org.voltdb.types.GeographyValue;
import org.voltdb.types.TimestampType;

/**
 * Brings rows of the lake and of VoltDB into one form. Values compare as text, so a column that was
 * widened on one side still matches.
 *
 * @param hasOperation whether the lake says what each row did; if not, all are inserts
 */
record RowFormat(List<String> key, List<String> compared, boolean hasOperation, Hashes hashes) {
  private static final String OPERATION = "volt_export_operation";
  private static final long NULL_DIGEST = 2;
  private static final int LONGEST_KEY = 1000;

  static RowFormat of(DeltaTable table, List<String> key, List<String> compared) {
    for (String column : Stream.concat(key.stream(), compared.stream()).toList()) {
      if (!table.columns().contains(column)) {
        throw new CannotAuditException(
            "%s has no column %s. It has %s."
                .formatted(table.location(), column, String.join(", ", table.columns())));
      }
    }
    return new RowFormat(key, compared, table.columns().contains(OPERATION), Hashes.NONE);
  }

  /** The same, for a table whose columns are hashed. */
  RowFormat with(Hashes hashed) {
    return new RowFormat(key, compared, hasOperation, hashed);
  }

  /** The key, then the compared columns. */
  List<String> columns() {
    return Stream.concat(key.stream(), compared.stream()).toList();
  }

  /** What to scan for {@link #change}. */
  List<String> lakeColumns() {
    List<String> columns = new ArrayList<>(Identity.COLUMNS);
    columns.addAll(columns());
    if (hasOperation) {
      columns.add(OPERATION);
    }
    return columns;
  }

  Change change(Identity identity, TableRow row) {
    int first = Identity.COLUMNS.size();
    Object[] values = new Object[key.size() + compared.size()];
    Arrays.setAll(values, column -> row.get(first + column));
    int last = first + values.length;
    int operation = hasOperation && !row.isNull(last) ? (int) row.getLong(last) : Change.INSERT;
    return new Change(key(values), identity, operation, fingerprint(values));
  }

  /** From the values of {@link #columns}. */
  VoltRow voltRow(Object[] values) {
    List<String> columns = columns();
    return row(
        hashes.apply(columns, values),
        hashes.apply(columns, Stream.of(values).map(RowFormat::afterCsv).toArray()));
  }

  private VoltRow row(Object[] values, Object[] asCsv) {
    Fingerprint exact = fingerprint(values);
    return new VoltRow(
        key(values), exact, (Arrays.equals(values, asCsv) ? exact : fingerprint(asCsv)).digest());
  }

  /** From a scan of {@link #columns} in a mirror. */
  VoltRow mirrorRow(TableRow row) {
    Object[] values = new Object[key.size() + compared.size()];
    Arrays.setAll(values, row::get);
    return row(values, Stream.of(values).map(RowFormat::afterCsv).toArray());
  }

  /** A row's key with the names of its columns, for a finding that may show values. */
  String name(String keyValues) {
    return String.join(", ", key.isEmpty() ? compared : key) + " = " + keyValues;
  }

  /** The end of a finding about two rows with one key. */
  String differences(Fingerprint one, Fingerprint other) {
    List<String> columns = one.differences(other).mapToObj(compared::get).toList();
    return columns.isEmpty() ? " differs" : " differs in " + String.join(", ", columns);
  }

  /** With no key, the whole row stands for it, in the form that every route can carry. */
  private String key(Object[] row) {
    Object[] values =
        key.isEmpty()
            ? Stream.of(row).map(RowFormat::afterCsv).toArray()
            : Arrays.copyOf(row, key.size());
    StringBuilder joined = new StringBuilder();
    for (int i = 0; i < values.length; i++) {
      joined.append(i == 0 ? "" : ", ");
      joined.append(
          isText(values[i]) ? "'" + text(values[i]).replace("'", "''") + "'" : text(values[i]));
    }
    String text = joined.toString();
    return text.length() <= LONGEST_KEY ? text : text.substring(0, 100) + "..." + Digest.of(text);
  }

  /** The lake holds geography as text. */
  private static boolean isText(@Nullable Object value) {
    return value instanceof String
        || value instanceof GeographyPointValue
        || value instanceof GeographyValue;
  }

  private Fingerprint fingerprint(Object[] values) {
    long[] digests = new long[compared.size()];
    for (int i = 0; i < digests.length; i++) {
      Object value = values[key.size() + i];
      digests[i] = value == null ? NULL_DIGEST : Digest.of(text(value));
    }
    return Fingerprint.of(digests);
  }

  /** CSV cuts timestamps to milliseconds, and cannot tell the text NULL from a null. */
  private static @Nullable Object afterCsv(@Nullable Object value) {
    if (value instanceof TimestampType time && time.getTime() % 1000 != 0) {
      return new TimestampType(time.getTime() / 1000 * 1000);
    }
    if (value instanceof Instant time) {
      return afterCsv(new TimestampType(time.getEpochSecond() * 1_000_000 + time.getNano() / 1000));
    }
    return "NULL".equals(value) ? null : value;
  }

  /** VoltDB's geography types print as WKT, which is what the lake holds. */
  static String text(@Nullable Object value) {
    if (value instanceof TimestampType time) {
      return Instant.EPOCH.plus(time.getTime(), ChronoUnit.MICROS).toString();
    } else if (value instanceof BigDecimal decimal) {
      return decimal.stripTrailingZeros().toPlainString();
    } else if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    return String.valueOf(value);
  }
}
