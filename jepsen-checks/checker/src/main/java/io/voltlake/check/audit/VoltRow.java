package io.voltlake.check.audit;

import java.io.DataOutput;
import java.io.IOException;
import java.util.Comparator;

/**
 * One row of VoltDB's table, or of its mirror.
 *
 * @param asCsv the digest of the row as VoltDB's own exporters would deliver it
 */
record VoltRow(String key, Fingerprint values, long asCsv) implements ExternalSorter.Item {
  static ExternalSorter<VoltRow> sorter() {
    return new ExternalSorter<>(
        Comparator.comparing(VoltRow::key),
        in -> new VoltRow(in.readUTF(), Fingerprint.readFrom(in), in.readLong()));
  }

  /** Whether these are its values, exactly or as CSV carries them. */
  boolean matches(Fingerprint other) {
    return values.digest() == other.digest() || asCsv == other.digest();
  }

  @Override
  public void writeTo(DataOutput out) throws IOException {
    out.writeUTF(key);
    values.writeTo(out);
    out.writeLong(asCsv);
  }

  @Override
  public int bytes() {
    return 80 + key.length() + values.bytes();
  }
}
