package io.voltlake.check.audit;

import io.voltlake.check.table.TableRow;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;

/**
 * Identifies an exported row: two rows with equal identities are the same row. The timestamp is in
 * microseconds.
 */
record Identity(long partition, long sequence, long timestamp)
    implements Comparable<Identity>, ExternalSorter.Item {
  /** The first three columns of every scan. */
  static final List<String> COLUMNS =
      List.of("volt_partition_id", "volt_export_sequence_number", "volt_export_timestamp");

  /** Stands in for the identity of a row that was loaded without one. */
  static final Identity NONE = new Identity(-1, 0, 0);

  static Identity of(TableRow row) {
    if (row.isNull(0) || row.isNull(1) || row.isNull(2)) {
      return NONE;
    }
    return new Identity(row.getLong(0), row.getLong(1), row.getLong(2));
  }

  static ExternalSorter<Identity> sorter() {
    return new ExternalSorter<>(Comparator.<Identity>naturalOrder(), Identity::readFrom);
  }

  static Identity readFrom(DataInput in) throws IOException {
    return new Identity(in.readLong(), in.readLong(), in.readLong());
  }

  /** Moves a sorted cursor up to a row, and says whether it has that row. */
  static boolean skipTo(Identity row, Cursor<Identity> sorted) {
    while (sorted.hasNext() && sorted.peek().compareTo(row) < 0) {
      sorted.next();
    }
    return sorted.hasNext() && sorted.peek().equals(row);
  }

  static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  Instant exportedAt() {
    return instant(timestamp);
  }

  @Override
  public void writeTo(DataOutput out) throws IOException {
    out.writeLong(partition);
    out.writeLong(sequence);
    out.writeLong(timestamp);
  }

  @Override
  public int bytes() {
    return 48;
  }

  @Override
  public int compareTo(Identity other) {
    if (partition != other.partition) {
      return Long.compare(partition, other.partition);
    }
    int bySequence = Long.compare(sequence, other.sequence);
    return bySequence != 0 ? bySequence : Long.compare(timestamp, other.timestamp);
  }

  @Override
  public String toString() {
    return "partition " + partition + ", sequence " + sequence + ", exported " + exportedAt();
  }
}
