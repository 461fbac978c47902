package io.voltlake.sink.files.csv;

/**
 * A file that cannot be read exactly. The message gives the line, if there is one, and the cause.
 */
public final class BadFile extends Exception {
  private static final long serialVersionUID = 1;

  public BadFile(String cause) {
    super(cause, null, false, false);
  }

  public BadFile(long line, String cause) {
    this("line " + line + ": " + cause);
  }
}
