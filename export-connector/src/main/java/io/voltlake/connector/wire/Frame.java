package io.voltlake.connector.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A received frame whose checksum was right. Its fields are read in order. */
public final class Frame {
  /** The longest payload of a frame of rows. */
  public static final int MAX_ROWS_BYTES = 8 << 20;

  /** The longest payload of any other frame. */
  public static final int MAX_CONTROL_BYTES = 4096;

  private final FrameType type;
  private final ByteBuffer payload;

  Frame(FrameType type, byte[] payload) {
    this.type = type;
    this.payload = ByteBuffer.wrap(payload).order(ByteOrder.LITTLE_ENDIAN);
  }

  public FrameType type() {
    return type;
  }

  /** Returns this frame if it has the expected type. If the peer sent a refusal, throws that. */
  public Frame expect(FrameType due) throws IOException {
    if (type == FrameType.REFUSED) {
      throw RefusedException.read(this);
    } else if (type != due) {
      throw new ProtocolException("expected a " + due + " frame, but got " + type);
    }
    return this;
  }

  int readInt() throws ProtocolException {
    return need(Integer.BYTES).getInt();
  }

  long readLong() throws ProtocolException {
    return need(Long.BYTES).getLong();
  }

  byte[] readBytes() throws ProtocolException {
    int length = readInt();
    ByteBuffer source = need(length);
    byte[] bytes = new byte[length];
    source.get(bytes);
    return bytes;
  }

  /** Text goes into logs, so none may hold a control character. */
  String readText() throws ProtocolException {
    char[] text = new String(readBytes(), UTF_8).toCharArray();
    for (int at = 0; at < text.length; at++) {
      text[at] = Character.isISOControl(text[at]) ? ' ' : text[at];
    }
    return new String(text);
  }

  /** The bytes not yet read, shared. */
  ByteBuffer rest() {
    return payload;
  }

  private ByteBuffer need(int bytes) throws ProtocolException {
    if (bytes < 0 || bytes > payload.remaining()) {
      throw new ProtocolException("a " + type + " frame ends in the middle of a field");
    }
    return payload;
  }
}
