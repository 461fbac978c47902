package io.voltlake.sink.files;

/**
 * A file that cannot be read exactly. The message gives the line, if there is one, and the cause.
 */
final class BadFile extends Exception {
  private static final long serialVersionUID = 1;

  BadFile(String cause) {
    super(cause, null, false, false);
  }

  BadFile(long line, String cause) {
    this("line " + line + ": " + cause);
  }
}
