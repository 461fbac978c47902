package io.voltlake.connector.wire;

import java.io.IOException;
import java.net.ProtocolException;
import java.util.Arrays;

/** The daemon's answer when it acknowledges nothing. The message says what to do. */
public final class RefusedException extends IOException {
  private static final long serialVersionUID = 1;

  /** Fits a control frame even at three bytes a character. */
  private static final int MAX_MESSAGE_CHARS = 1300;

  /** Why, with its number on the wire, which never changes. */
  public enum Reason {
    NOT_WRITER(1),
    UNAVAILABLE(2),
    INCOMPATIBLE(3),
    MALFORMED(4),
    UNAUTHORISED(5),
    WRONG_SOURCE(6),
    WRONG_VERSION(7);

    private final int code;

    Reason(int code) {
      this.code = code;
    }
  }

  private final Reason reason;

  public RefusedException(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }

  public void sendTo(Link link) throws IOException {
    String message = String.valueOf(getMessage());
    String shortened = message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARS));
    link.send(FrameType.REFUSED, new Fields().addInt(reason.code).addText(shortened).toBuffer());
  }

  /** A reason that a later release added counts as unavailable. */
  static RefusedException read(Frame frame) throws ProtocolException {
    int code = frame.readInt();
    Reason reason =
        Arrays.stream(Reason.values())
            .filter(known -> known.code == code)
            .findAny()
            .orElse(Reason.UNAVAILABLE);
    return new RefusedException(reason, frame.readText());
  }
}
