package io.voltlake.sink.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The punctuation of delimited text.
 *
 * @param quote {@link #NONE} if fields are never quoted
 * @param escape what goes before a quote, or before itself; {@link #NONE} if nothing does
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
      if (widthAt(bytes, at, to, lineEnd) > 0 || (bytes[at] == '\r' && lineEnd == '\n')) {
        return at;
      }
      int opening = fieldStart ? widthAt(bytes, at, to, quote) : 0;
      int separating = widthAt(bytes, at, to, separator);
      at = opening > 0 ? afterClosingQuote(bytes, at + opening, to) : at + Math.max(1, separating);
      if (at < 0) {
        return -1;
      }
      fieldStart = separating > 0;
    }
    return to;
  }

  /** How many bytes of UTF-8 a mark takes, if it stands at this position; otherwise 0. */
  public static int widthAt(byte[] bytes, int at, int to, char mark) {
    if (mark < 0x80) {
      return at < to && bytes[at] == mark ? 1 : 0;
    } else if (mark == NONE || at >= to || bytes[at] >= 0) {
      return 0;
    }
    byte[] utf8 = String.valueOf(mark).getBytes(UTF_8);
    return Arrays.equals(bytes, at, Math.min(to, at + utf8.length), utf8, 0, utf8.length)
        ? utf8.length
        : 0;
  }

  boolean isAscii() {
    return IntStream.of(separator, quote, escape, lineEnd)
        .allMatch(mark -> mark < 0x80 || mark == NONE);
  }

  private int afterClosingQuote(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to) {
      int escaping = widthAt(bytes, at, to, escape);
      int escaped =
          escaping == 0
              ? 0
              : Math.max(
                  widthAt(bytes, at + escaping, to, quote),
                  widthAt(bytes, at + escaping, to, escape));
      int closing = escaped > 0 ? 0 : widthAt(bytes, at, to, quote);
      if (closing > 0 && (escape != NONE || endsField(bytes, at + closing, to))) {
        return at + closing;
      }
      at += escaped > 0 ? escaping + escaped : 1;
    }
    return -1;
  }

  /** With no escape, a quote closes its field only before a line end or the next quoted field. */
  private boolean endsField(byte[] bytes, int at, int to) {
    int separating = widthAt(bytes, at, to, separator);
    return at == to
        || widthAt(bytes, at, to, lineEnd) > 0
        || (separating > 0 && widthAt(bytes, at + separating, to, quote) > 0);
  }
}
