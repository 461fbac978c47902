package io.voltlake.sink.mirror;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A row as bytes, laid out so that sorting the bytes puts the rows of one key together, and among
 * them each partition's changes in the order in which they happened.
 *
 * <pre>
 * key | origin | partition | sequence number | export time | deleted | values | length of key
 * </pre>
 *
 * No key is the start of another, so two rows compare as their keys do. {@link RowCodec} makes
 * them.
 */
final class KeyedRow {
  /** Where a row was read. */
  enum Origin {
    MIRROR,
    PAGE,
    CHANGE
  }

  /** The partition of a row that a sync read from VoltDB, and which no export brought. */
  static final short NO_PARTITION = -1;

  private static final int PARTITION_AT = 1;
  private static final int TIME_AT = PARTITION_AT + Short.BYTES + Long.BYTES;
  private static final int DELETED_AT = TIME_AT + Long.BYTES;
  static final int HEADER_BYTES = DELETED_AT + 1;

  private final byte[] bytes;
  private final int keyLength;

  KeyedRow(byte[] bytes) {
    this.bytes = bytes;
    this.keyLength = ByteBuffer.wrap(bytes).getInt(bytes.length - Integer.BYTES);
  }

  static void putHeader(
      ByteBuffer out, Origin origin, long partition, long sequence, long micros, boolean deleted) {
    out.put(code(origin)).putShort((short) partition).putLong(sequence).putLong(micros);
    out.put((byte) (deleted ? 1 : 0));
  }

  @SuppressWarnings("EnumOrdinal") // The code never leaves this process.
  private static byte code(Origin origin) {
    return (byte) origin.ordinal();
  }

  byte[] bytes() {
    return bytes;
  }

  byte[] key() {
    return Arrays.copyOf(bytes, keyLength);
  }

  boolean isFrom(Origin origin) {
    return bytes[keyLength] == code(origin);
  }

  short partition() {
    return ByteBuffer.wrap(bytes).getShort(keyLength + PARTITION_AT);
  }

  long exportMicros() {
    return ByteBuffer.wrap(bytes).getLong(keyLength + TIME_AT);
  }

  boolean isDeleted() {
    return bytes[keyLength + DELETED_AT] != 0;
  }

  ByteBuffer values() {
    return ByteBuffer.wrap(bytes).position(keyLength + HEADER_BYTES);
  }

  int compareKey(byte[] key) {
    return Arrays.compareUnsigned(bytes, 0, keyLength, key, 0, key.length);
  }

  boolean hasKeyOf(KeyedRow other) {
    return Arrays.equals(bytes, 0, keyLength, other.bytes, 0, other.keyLength);
  }

  /**
   * Whether this change leaves no trace of another: it is a later one of that key and partition.
   */
  boolean overrides(KeyedRow other) {
    return hasKeyOf(other)
        && partition() == other.partition()
        && Arrays.compareUnsigned(bytes, other.bytes) > 0;
  }

  boolean hasValuesOf(KeyedRow other) {
    return Arrays.equals(
        bytes,
        keyLength + HEADER_BYTES,
        bytes.length,
        other.bytes,
        other.keyLength + HEADER_BYTES,
        other.bytes.length);
  }
}
