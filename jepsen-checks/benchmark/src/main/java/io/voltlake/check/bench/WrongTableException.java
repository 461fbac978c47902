package io.voltlake.check.bench;

/** A case's table does not hold each row exactly once, so its figures mean nothing. */
final class WrongTableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  WrongTableException(String message) {
    super(message);
  }
}
