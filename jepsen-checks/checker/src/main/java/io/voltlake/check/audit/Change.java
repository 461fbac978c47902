package io.voltlake.check.audit;

import java.io.DataOutput;
import java.io.IOException;
import java.util.Comparator;

/** One row of the lake: something that happened to the row with this key. */
record Change(String key, Identity identity, int operation, Fingerprint values)
    implements ExternalSorter.Item {
  static final int INSERT = 1;
  static final int DELETE = 2;
  static final int BEFORE_UPDATE = 3;
  static final int AFTER_UPDATE = 4;
  static final int MIGRATE = 5;

  static ExternalSorter<Change> sorter() {
    return new ExternalSorter<>(
        Comparator.comparing(Change::key).thenComparing(Change::identity),
        in ->
            new Change(
                in.readUTF(), Identity.readFrom(in), in.readByte(), Fingerprint.readFrom(in)));
  }

  boolean removes() {
    return operation == DELETE || operation == BEFORE_UPDATE;
  }

  @Override
  public void writeTo(DataOutput out) throws IOException {
    out.writeUTF(key);
    identity.writeTo(out);
    out.writeByte(operation);
    values.writeTo(out);
  }

  @Override
  public int bytes() {
    return 80 + key.length() + identity.bytes() + values.bytes();
  }
}
