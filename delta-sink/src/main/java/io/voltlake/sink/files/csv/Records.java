package io.voltlake.sink.files.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.voltlake.connector.row.Schema;
import io.voltlake.sink.text.BadRecord;
import io.voltlake.sink.text.Dialect;
import io.voltlake.sink.text.Fields;
import io.voltlake.sink.text.Splitter;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The records of one file, split into fields. It undoes other line ends where that is certain, and
 * puts together rows of the exporter's TSV, which writes line breaks within values as they are.
 */
final class Records {
  private static final Pattern QUOTED = Pattern.compile("\"((?:[^\"]++|\"\")*+)\"");

  private final RecordScanner scanner;
  private final Layout layout;
  private final Dialect dialect;
  private final Splitter splitter;
  private final boolean declaredTsv;
  private boolean sawWindowsEnd;
  private boolean sawPlainEnd;

  Records(RecordScanner scanner, Layout layout, boolean namedTsv) throws IOException, BadFile {
    this.scanner = scanner;
    this.layout = layout;
    this.dialect = layout.dialect(namedTsv, scanner.sample());
    this.splitter = new Splitter(dialect);
    this.declaredTsv = layout.declared().isPresent() && isBare();
  }

  boolean advance() throws IOException, BadFile {
    if (!scanner.advance(dialect)) {
      return false;
    }
    // With no quote or no escape, only the count of fields shows that a line break is in a value.
    boolean more = isBare() || dialect.escape() == Dialect.NONE;
    while (more) {
      more = continues() && scanner.extend(dialect);
    }
    sawWindowsEnd |= changedEnding() && !keepsLastCr();
    sawPlainEnd |= scanner.ending() == RecordScanner.Ending.PLAIN;
    return true;
  }

  private boolean continues() throws IOException, BadFile {
    int fields = isBare() ? scanner.count(dialect.separator()) + 1 : quotedFields();
    boolean isRow = layout.skipsInternals() || fields > Schema.METADATA.size();
    if (isBare() && scanner.ending() == RecordScanner.Ending.CR) {
      return true;
    } else if (isRow && layout.needsMoreThan(fields)) {
      return scanner.length() > 0 || declaredTsv;
    }
    return declaredTsv
        && fields > 1
        && layout.endsInText(fields)
        && scanner.nextLineIsOneField(dialect);
  }

  private int quotedFields() {
    try {
      return scanner.split(splitter).count();
    } catch (BadRecord reportedWhenTheRowIsRead) {
      return Integer.MAX_VALUE;
    }
  }

  Fields fields() throws BadRecord {
    if (!changedEnding() || (scanner.count('\r') == 0 && !mayEndInCr())) {
      return scanner.split(splitter);
    }
    String record = scanner.raw();
    if (keepsLastCr()) {
      return split(record + "\r");
    }
    String lineBreak = scanner.ending() == RecordScanner.Ending.CRLF ? "\r\n" : "\r";
    if ((record.contains(lineBreak) || mayEndInCr())
        && !layout.keepsCrLf()
        && !layout.undoesCrLf()) {
      throw new BadRecord(
          "the file's line ends were changed to CRLF or CR, and a value holds one that may have been"
              + " changed too. Set import.line.breaks to lf if it was, or to keep if not");
    }
    return split(layout.undoesCrLf() ? record.replace(lineBreak, "\n") : record);
  }

  private Fields split(String record) throws BadRecord {
    byte[] bytes = record.getBytes(ISO_8859_1);
    return splitter.split(bytes, 0, bytes.length);
  }

  /** In the exporter's TSV, the CR of a CRLF can be the last character of the row's last value. */
  private boolean mayEndInCr() {
    return declaredTsv
        && scanner.ending() == RecordScanner.Ending.CRLF
        && layout.endsInText(scanner.count(dialect.separator()) + 1);
  }

  private boolean keepsLastCr() {
    return mayEndInCr() && (sawPlainEnd || layout.keepsCrLf());
  }

  /** Refuses a row of unquoted TSV that a spreadsheet or editor could have meant otherwise. */
  void checkBareRow(Fields fields, boolean resaved) throws BadRecord {
    if (sawWindowsEnd && sawPlainEnd && layout.endsInText(fields.count())) {
      throw new BadRecord(
          "the file has mixed line ends, so in TSV it is unclear whether a CR belongs to the last"
              + " value. Export as CSV, which quotes its values");
    }
    for (int field = 0; !declaredTsv && scanner.count('"') > 1 && field < fields.count(); field++) {
      Matcher quoted = QUOTED.matcher(fields.text(field));
      if (quoted.matches() && (resaved || quoted.group(1).matches("(?s).*[\"\r\n].*"))) {
        throw new BadRecord(
            "the quotes around "
                + BadRecord.show(fields.text(field))
                + " may be part of the value or not. Set export.type to tsv if the exporter wrote"
                + " this file, or to quoted-tsv if a spreadsheet did");
      }
    }
  }

  /** Whether the file ends before this record is certain to have ended. */
  boolean mayBeCutShort() {
    return scanner.ending() == RecordScanner.Ending.NONE
        || scanner.ending() == RecordScanner.Ending.OPEN_QUOTE
        || (isBare() && scanner.ending() == RecordScanner.Ending.CR);
  }

  /** Whether a last record with no line end is closed by a quote that cannot be half of a pair. */
  boolean isClosed(Fields fields) {
    return scanner.endsWith(dialect.quote())
        && !layout.needsMoreThan(fields.count())
        && (!layout.endsInText(fields.count()) || fields.text(fields.count() - 1).equals("NULL"));
  }

  boolean isBare() {
    return dialect.quote() == Dialect.NONE;
  }

  boolean quotedAsExported() {
    return splitter.sawExporterForm();
  }

  boolean hasOtherLineEnds() {
    return sawWindowsEnd;
  }

  long line() {
    return scanner.line();
  }

  private boolean changedEnding() {
    return dialect.lineEnd() == '\n'
        && (scanner.ending() == RecordScanner.Ending.CRLF
            || scanner.ending() == RecordScanner.Ending.CR);
  }
}
