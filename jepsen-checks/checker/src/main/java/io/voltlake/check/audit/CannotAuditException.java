package io.voltlake.check.audit;

/** The request cannot be carried out as given. The message says what to change. */
public final class CannotAuditException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  CannotAuditException(String message) {
    super(message);
  }

  CannotAuditException(String message, Throwable cause) {
    super(message, cause);
  }
}
