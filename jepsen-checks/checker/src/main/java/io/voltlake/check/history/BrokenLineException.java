package io.voltlake.check.history;

import java.io.IOException;

/** A line of a history that is not an operation. Passing over it could hide an anomaly. */
public final class BrokenLineException extends IOException {
  private static final long serialVersionUID = 1L;

  BrokenLineException(String source, long line, String reason, Throwable cause) {
    super(
        "%s, line %d: %.300s. Each line must be one operation, in EDN or JSON."
            .formatted(source, line, reason.replaceAll("\\.$", "")),
        cause);
  }
}
