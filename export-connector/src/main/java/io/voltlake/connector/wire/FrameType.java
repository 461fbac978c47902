package io.voltlake.connector.wire;

import java.net.ProtocolException;

/** The kinds of frame, with their numbers on the wire, which never change. */
public enum FrameType {
  CHALLENGE(1),
  HELLO(2),
  WELCOME(3),
  OFFER(4),
  PROCEED(5),
  ROWS(6),
  WORKING(7),
  COMMITTED(8),
  REFUSED(9);

  private final int code;

  FrameType(int code) {
    this.code = code;
  }

  public int code() {
    return code;
  }

  static FrameType ofCode(int code) throws ProtocolException {
    for (FrameType type : values()) {
      if (type.code == code) {
        return type;
      }
    }
    throw new ProtocolException("a frame is damaged: its type, " + code + ", is unknown");
  }
}
