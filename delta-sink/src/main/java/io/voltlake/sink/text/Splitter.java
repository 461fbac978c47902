package io.voltlake.sink.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import com.univocity.parsers.csv.UnescapedQuoteHandling;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Splits one record into fields. The CSV library defines the result; the exporter's own fully
 * quoted form has a fast path to the same one, with no object per field. For one thread.
 */
public final class Splitter {
  private final Dialect dialect;
  private final boolean hasFastPath;
  private final Charset charset;
  private final String quoteText;
  private final Pattern betweenFields;
  private final Fields fields = new Fields();
  private @Nullable CsvParser library;
  private boolean exporterForm;

  public Splitter(Dialect dialect) {
    this.dialect = dialect;
    this.hasFastPath = dialect.isAscii() && dialect.escape() == dialect.quote() && !isBare();
    // Latin-1 carries each byte through unchanged, so bad UTF-8 is still seen in its column.
    this.charset = dialect.isAscii() ? ISO_8859_1 : UTF_8;
    this.quoteText = isBare() ? "" : String.valueOf(dialect.quote());
    this.betweenFields =
        Pattern.compile(quoteText + dialect.separator() + quoteText, Pattern.LITERAL);
  }

  /**
   * The fields of a record that has no line end. They may share its bytes, and are valid until the
   * next call.
   */
  public Fields split(byte[] record, int from, int to) throws BadRecord {
    exporterForm = hasFastPath && splitAsExported(record, from, to, false);
    return exporterForm ? fields : splitWithLibrary(record, from, to);
  }

  /** Whether the last record was quoted as the exporter quotes. */
  public boolean sawExporterForm() {
    return exporterForm;
  }

  /**
   * The fast path, for a record whose every field is quoted. Fields stay where they are, unless one
   * holds a doubled quote: that is undone in a copy, since the caller's bytes must not change.
   */
  private boolean splitAsExported(byte[] in, int from, int to, boolean isCopy) throws BadRecord {
    byte quote = (byte) dialect.quote();
    if (to - from < 2 || in[to - 1] != quote) {
      return false;
    }
    fields.view(in);
    for (int at = from; at < to - 1 && in[at] == quote; at += 2) {
      int start = ++at;
      at = indexOf(in, quote, at);
      int end = at;
      while (at < to - 2 && in[at + 1] == quote) {
        if (!isCopy) {
          return splitAsExported(Arrays.copyOfRange(in, from, to), 0, to - from, true);
        }
        int kept = at + 1;
        at = indexOf(in, quote, at + 2);
        System.arraycopy(in, kept, in, end, at - kept);
        end += at - kept;
      }
      fields.add(start, end);
      if (at == to - 1) {
        return true;
      } else if (in[at + 1] != dialect.separator()) {
        return false;
      }
    }
    return false;
  }

  /** There is always one, since the record ends in a quote. */
  private static int indexOf(byte[] in, byte quote, int from) {
    int at = from;
    while (in[at] != quote) {
      at++;
    }
    return at;
  }

  Fields splitWithLibrary(byte[] in, int from, int to) throws BadRecord {
    int end = isBare() || dialect.escape() == Dialect.NONE ? to : dialect.recordEnd(in, from, to);
    if (end != to) {
      throw new BadRecord(end < 0 ? "a quote is never closed" : "it holds more than one row");
    } else if (charset.equals(UTF_8) && !Utf8.isWellFormed(in, from, to - from)) {
      throw new BadRecord(
          "the row is not UTF-8; for a file in another encoding set import.encoding");
    }
    String line = new String(in, from, to - from, charset);
    String[] exported = hasFastPath ? new String[0] : splitAtMarks(line);
    String[] values =
        isBare() || (dialect.escape() == Dialect.NONE && exported.length > 0)
            ? exported
            : parse(line);
    exporterForm = exported.length >= values.length;
    fields.view(String.join("", values).getBytes(charset));
    int start = 0;
    for (String value : values) {
      int length = charset.equals(UTF_8) ? Utf8.encodedLength(value) : value.length();
      fields.add(start, start + length);
      start += length;
    }
    return fields;
  }

  private boolean isBare() {
    return dialect.quote() == Dialect.NONE;
  }

  /** Splits a record as the exporter joined it; empty if its ends are not quoted as it quotes. */
  private String[] splitAtMarks(String line) {
    int width = quoteText.length();
    if (line.length() < 2 * width || !line.startsWith(quoteText) || !line.endsWith(quoteText)) {
      return new String[0];
    }
    String inner = line.substring(width, line.length() - width);
    if (isBare() && dialect.escape() != Dialect.NONE) {
      // With no quote, the exporter still escapes the escape itself, and NUL.
      inner =
          inner.replaceAll("(?s)" + Pattern.quote(String.valueOf(dialect.escape())) + "(.)", "$1");
    }
    return betweenFields.split(inner, -1);
  }

  private String[] parse(String line) throws BadRecord {
    try {
      library = library == null ? newParser() : library;
      return Objects.requireNonNullElse(library.parseLine(line), new String[] {""});
    } catch (TextParsingException e) {
      library = null; // A parser that has failed cannot be used again.
      throw new BadRecord(
          e.getColumnIndex() >= Fields.MAX_COUNT
              ? "the row has more than " + Fields.MAX_COUNT + " fields"
              : "field " + (e.getColumnIndex() + 1) + " has a quote that is not escaped");
    }
  }

  private CsvParser newParser() {
    CsvParserSettings settings = new CsvParserSettings();
    settings.getFormat().setDelimiter(dialect.separator());
    settings.getFormat().setQuote(dialect.quote());
    settings.getFormat().setQuoteEscape(dialect.escape());
    settings.getFormat().setCharToEscapeQuoteEscaping(dialect.escape());
    settings.getFormat().setLineSeparator("\n");
    settings.setCommentProcessingEnabled(false);
    settings.setNormalizeLineEndingsWithinQuotes(false);
    settings.setUnescapedQuoteHandling(UnescapedQuoteHandling.RAISE_ERROR);
    settings.trimValues(false);
    settings.setSkipBitsAsWhitespace(false);
    settings.setNullValue("");
    settings.setEmptyValue("");
    settings.setMaxCharsPerColumn(-1);
    settings.setMaxColumns(Fields.MAX_COUNT);
    settings.setInputBufferSize(4096);
    settings.setReadInputOnSeparateThread(false);
    return new CsvParser(settings);
  }
}
