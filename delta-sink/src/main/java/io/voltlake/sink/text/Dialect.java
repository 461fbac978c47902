package io.voltlake.sink.text;

/**
 * The punctuation of delimited text, all of it ASCII.
 *
 * @param quote {@link #NONE} if fields are never quoted
 * @param escape what goes before a quote, or before itself, within quotes
 * @param lineEnd ends a record; a line feed stands for CR and CRLF too
 */
public record Dialect(char separator, char quote, char escape, char lineEnd) {
  public static final char NONE = 0xFFFF;
  public static final Dialect CSV = quoted(',');

  /** The file exporter's TSV, which neither quotes nor escapes. */
  public static final Dialect BARE_TSV = new Dialect('\t', NONE, NONE, '\n');

  public static Dialect quoted(char separator) {
    return new Dialect(separator, '"', '"', '\n');
  }

  /**
   * Finds where the record that starts at {@code from} ends.
   *
   * @return the position of its line end; {@code to} if it has none; -1 if a quote is still open
   */
  public int recordEnd(byte[] bytes, int from, int to) {
    boolean fieldStart = true;
    int at = from;
    while (at < to) {
      byte next = bytes[at];
      if (next == lineEnd || (next == '\r' && lineEnd == '\n')) {
        return at;
      }
      at = fieldStart && next == quote ? afterClosingQuote(bytes, at + 1, to) : at + 1;
      if (at < 0) {
        return -1;
      }
      fieldStart = next == separator;
    }
    return to;
  }

  private int afterClosingQuote(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to) {
      if (escapes(bytes, at, to)) {
        at += 2;
      } else if (bytes[at++] == quote) {
        return at;
      }
    }
    return -1;
  }

  /** Whether the byte at a position within quotes only protects the next one. */
  private boolean escapes(byte[] bytes, int at, int to) {
    return bytes[at] == escape
        && at + 1 < to
        && (bytes[at + 1] == quote || bytes[at + 1] == escape);
  }
}
