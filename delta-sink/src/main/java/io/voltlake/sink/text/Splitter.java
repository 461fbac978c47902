package io.voltlake.sink.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import com.univocity.parsers.csv.UnescapedQuoteHandling;
import org.jspecify.annotations.Nullable;

/**
 * Splits one record into fields. The CSV library defines the result; the exporter's own fully
 * quoted form takes a shorter way to the same one, with no object per field. For one thread.
 */
public final class Splitter {
  private final Dialect dialect;
  private final Fields fields = new Fields();
  private @Nullable CsvParser library;
  private boolean exporterForm;

  public Splitter(Dialect dialect) {
    this.dialect = dialect;
  }

  /**
   * The fields of a record that has no line end. They may share its bytes, and are valid until the
   * next call.
   */
  public Fields split(byte[] record, int from, int to) throws BadRecord {
    exporterForm = true;
    if (dialect.quote() == Dialect.NONE) {
      return splitBare(record, from, to);
    } else if (splitInPlace(record, from, to) || splitFullyQuoted(record, from, to)) {
      return fields;
    }
    exporterForm = false;
    return splitWithLibrary(record, from, to);
  }

  /** Whether the last record was quoted as the exporter quotes. */
  public boolean sawExporterForm() {
    return exporterForm;
  }

  /** The usual record: every field is quoted and nothing is escaped, so nothing is copied. */
  private boolean splitInPlace(byte[] in, int from, int to) throws BadRecord {
    char quote = dialect.quote();
    if (dialect.escape() != quote || to - from < 2 || in[to - 1] != quote) {
      return false;
    }
    fields.view(in);
    for (int at = from; at < to - 1 && in[at] == quote; at += 2) {
      int start = ++at;
      at = Words.indexOf(in, (byte) quote, at);
      fields.add(start, at);
      if (at == to - 1) {
        return true;
      } else if (in[at + 1] != dialect.separator()) {
        return false;
      }
    }
    return false;
  }

  private boolean splitFullyQuoted(byte[] in, int from, int to) throws BadRecord {
    byte[] out = fields.reset(to - from);
    char quote = dialect.quote();
    char escape = dialect.escape();
    int written = 0;
    int at = from;
    while (at < to && in[at++] == quote) {
      while (true) {
        if (at == to) {
          return false;
        }
        byte next = in[at++];
        if (next == escape && dialect.escapes(in, at - 1, to)) {
          next = in[at++];
        } else if (next == quote) {
          break;
        }
        out[written++] = next;
      }
      fields.endField(written);
      if (at == to) {
        return true;
      } else if (in[at++] != dialect.separator()) {
        return false;
      }
    }
    return false;
  }

  private Fields splitBare(byte[] in, int from, int to) throws BadRecord {
    byte[] out = fields.reset(to - from);
    int written = 0;
    for (int at = from; at < to; at++) {
      if (in[at] == dialect.separator()) {
        fields.endField(written);
      } else {
        out[written++] = in[at];
      }
    }
    fields.endField(written);
    return fields;
  }

  /** Latin-1 carries each byte through unchanged, so bad UTF-8 is still seen afterwards. */
  Fields splitWithLibrary(byte[] in, int from, int to) throws BadRecord {
    int end = dialect.recordEnd(in, from, to);
    if (end != to) {
      throw new BadRecord(end < 0 ? "a quote is never closed" : "it holds more than one row");
    }
    CsvParser parser = library == null ? newParser() : library;
    library = null;
    String[] values;
    try {
      values = parser.parseLine(new String(in, from, to - from, ISO_8859_1));
    } catch (TextParsingException e) {
      throw new BadRecord(
          e.getColumnIndex() >= Fields.MAX_COUNT
              ? "the row has more than " + Fields.MAX_COUNT + " fields"
              : "field " + (e.getColumnIndex() + 1) + " has a quote that is not escaped");
    }
    library = parser;
    byte[] out = fields.reset(to - from);
    int written = 0;
    for (String value : values == null ? new String[] {""} : values) {
      System.arraycopy(value.getBytes(ISO_8859_1), 0, out, written, value.length());
      written += value.length();
      fields.endField(written);
    }
    return fields;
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
