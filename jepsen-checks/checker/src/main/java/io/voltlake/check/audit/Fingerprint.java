package io.voltlake.check.audit;

import io.voltlake.check.history.Digest;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.stream.IntStream;

/** A row's values in a few bytes: 64 bits to tell rows apart, and 8 a column to tell where. */
final class Fingerprint {
  private final long digest;
  private final byte[] columns;

  private Fingerprint(long digest, byte[] columns) {
    this.digest = digest;
    this.columns = columns;
  }

  /** From the digest of each value. That of a single value is also the row's. */
  static Fingerprint of(long[] values) {
    long digest = Digest.NONE;
    byte[] columns = new byte[values.length];
    for (int i = 0; i < values.length; i++) {
      digest = i == 0 ? values[i] : Digest.combine(digest, values[i]);
      columns[i] = (byte) Digest.combine(values[i], 0);
    }
    return new Fingerprint(digest, columns);
  }

  static Fingerprint readFrom(DataInput in) throws IOException {
    long digest = in.readLong();
    byte[] columns = new byte[in.readUnsignedShort()];
    in.readFully(columns);
    return new Fingerprint(digest, columns);
  }

  void writeTo(DataOutput out) throws IOException {
    out.writeLong(digest);
    out.writeShort(columns.length);
    out.write(columns);
  }

  long digest() {
    return digest;
  }

  int bytes() {
    return 48 + columns.length;
  }

  /** The columns that surely differ. It overlooks one in 256. */
  IntStream differences(Fingerprint other) {
    return IntStream.range(0, columns.length).filter(i -> columns[i] != other.columns[i]);
  }
}
