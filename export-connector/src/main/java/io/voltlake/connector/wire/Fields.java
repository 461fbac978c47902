package io.voltlake.connector.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/** Builds the payload that a {@link Frame} reads back. */
final class Fields {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  Fields addInt(int value) {
    for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
      bytes.write(value >>> shift);
    }
    return this;
  }

  Fields addLong(long value) {
    return addInt((int) value).addInt((int) (value >>> Integer.SIZE));
  }

  Fields addBytes(byte[] value) {
    addInt(value.length);
    bytes.write(value, 0, value.length);
    return this;
  }

  Fields addText(String value) {
    return addBytes(value.getBytes(UTF_8));
  }

  byte[] toArray() {
    return bytes.toByteArray();
  }

  ByteBuffer toBuffer() {
    return ByteBuffer.wrap(toArray());
  }
}
