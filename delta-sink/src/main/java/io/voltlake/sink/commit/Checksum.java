package io.voltlake.sink.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.connector.row.Schema;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/**
 * A running sum of a hash of every value appended to a table, which lets an audit see that a value
 * has changed since. A sum does not depend on order or on files, so any engine may compact the
 * table. docs/format.md defines the hash.
 *
 * <p>An earlier release appends rows without adding them to the sum. The sum therefore records how
 * many rows the ledger counted when it was last updated. If the ledger now counts another number,
 * the sum starts again, and covers only rows that are newer than all those stored so far.
 */
public final class Checksum {
  private static final String SUM = "voltlake.checksum";
  private static final String ROWS = "voltlake.checksum.rows";
  private static final String SINCE = "voltlake.checksum.since";

  /** Migration moves values from {@code amount} to {@code amount_integer}; both hash alike. */
  private static final Pattern TYPE_SUFFIX =
      Pattern.compile(
          "_(tinyint|smallint|integer|bigint|float|decimal|timestamp|varchar|varbinary|geography"
              + "|date|boolean).*");

  private final Map<String, Long> slots = new HashMap<>();
  private final CRC32C crc = new CRC32C();
  private final long since;
  private final long rowsBefore;
  private long rows;
  private long sum;

  /** Continues the sum of a table that has these slots and this ledger. */
  Checksum(Map<String, Long> stored, Ledger ledger) {
    rowsBefore = rowsIn(ledger);
    if (stored.getOrDefault(ROWS, 0L) == rowsBefore) {
      since = since(stored);
      sum = stored.getOrDefault(SUM, 0L);
    } else {
      since = ledger.latest().orElse(Long.MIN_VALUE);
      slots.put(SINCE, since);
    }
  }

  private Checksum(long since) {
    this.since = since;
    this.rowsBefore = 0;
  }

  /** The export time after which a table's sum covers its rows. */
  public static long since(Map<String, Long> stored) {
    return stored.getOrDefault(SINCE, Long.MIN_VALUE);
  }

  /** What some stored rows contribute to their table's sum. A mirror has none. */
  public static long of(Block rows, Map<String, Long> stored) {
    Checksum part = new Checksum(since(stored));
    if (stored.containsKey(SUM) && rows.schema().startsWithMetadata()) {
      BitSet all = new BitSet();
      all.set(0, rows.rows());
      part.add(rows, all);
    }
    return part.sum;
  }

  /** The slots of a table whose rows contribute that much more. */
  public static Map<String, Long> changedBy(long change, Map<String, Long> stored) {
    return stored.containsKey(SUM)
        ? Map.of(SUM, (stored.get(SUM) + change) & Long.MAX_VALUE)
        : Map.of();
  }

  /** The slots of a sum that covers none of the rows so far. */
  public static Map<String, Long> restarted(Ledger ledger) {
    return Map.of(SUM, 0L, ROWS, rowsIn(ledger), SINCE, ledger.latest().orElse(Long.MIN_VALUE));
  }

  private static long rowsIn(Ledger ledger) {
    return ledger.partitions().values().stream().flatMap(List::stream).mapToLong(Run::rows).sum();
  }

  /** Adds the chosen rows of a block whose columns have the table's names. */
  void add(Block block, BitSet chosen) {
    ColumnVector partitions = block.column(Schema.PARTITION_ID);
    ColumnVector sequences = block.column(Schema.SEQUENCE_NUMBER);
    ColumnVector times = block.column(Schema.EXPORT_TIMESTAMP);
    int[] covered = new int[chosen.cardinality()];
    long[] identities = new long[covered.length];
    int count = 0;
    for (int row = chosen.nextSetBit(0); row >= 0; row = chosen.nextSetBit(row + 1)) {
      if (!partitions.isNull(row) && !sequences.isNull(row) && !times.isNull(row)) {
        rows++;
        long time = times.getLong(row);
        if (time > since) {
          identities[count] =
              mix(mix(mix(partitions.getLong(row)) + sequences.getLong(row)) + time);
          covered[count++] = row;
        }
      }
    }
    long[] numbers = new long[count];
    for (int position = 0; position < block.schema().size(); position++) {
      long name = nameHash(block.schema().column(position).name());
      ColumnVector values = block.column(position);
      readNumbers(values, covered, count, numbers);
      sum += sumOf(values, name, covered, count, identities, numbers);
    }
  }

  private static long sumOf(
      ColumnVector values, long name, int[] rows, int count, long[] identities, long[] numbers) {
    long total = 0;
    boolean noNulls = values.nextNull(0, values.rows()) == values.rows();
    for (int i = 0; i < count; i++) {
      if (noNulls || !values.isNull(rows[i])) {
        total += mix((identities[i] ^ name) + numbers[i]);
      }
    }
    return total;
  }

  /** What the commit must record. It is empty if no row with an identity was added. */
  Map<String, Long> slots() {
    if (rows == 0) {
      return Map.of();
    }
    slots.put(SUM, sum & Long.MAX_VALUE);
    slots.put(ROWS, rowsBefore + rows);
    return slots;
  }

  private long nameHash(String column) {
    byte[] stem = TYPE_SUFFIX.matcher(column).replaceFirst("").getBytes(UTF_8);
    return mix(crc(stem, 0, stem.length));
  }

  /** Each type has a loop of its own, which is quicker than asking for the type in each row. */
  private void readNumbers(ColumnVector values, int[] rows, int count, long[] numbers) {
    switch (values.type()) {
      case FLOAT -> {
        for (int i = 0; i < count; i++) {
          numbers[i] = Double.doubleToLongBits(values.getDouble(rows[i]));
        }
      }
      case BOOLEAN -> {
        for (int i = 0; i < count; i++) {
          numbers[i] = values.getBoolean(rows[i]) ? 1 : 0;
        }
      }
      case DECIMAL, VARCHAR, VARBINARY -> {
        for (int i = 0; i < count; i++) {
          numbers[i] = crc(values.array(), values.offset(rows[i]), values.length(rows[i]));
        }
      }
      case TINYINT, SMALLINT, INTEGER, BIGINT, TIMESTAMP, DATE -> {
        for (int i = 0; i < count; i++) {
          numbers[i] = values.getLong(rows[i]);
        }
      }
    }
  }

  private long crc(byte[] bytes, int offset, int length) {
    crc.reset();
    crc.update(bytes, offset, length);
    return crc.getValue();
  }

  /** The last step of SplitMix64: every bit of the input affects every bit of the result. */
  private static long mix(long value) {
    long mixed = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
    return mixed ^ (mixed >>> 31);
  }
}
