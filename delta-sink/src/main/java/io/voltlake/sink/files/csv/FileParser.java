package io.voltlake.sink.files.csv;

import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.text.BadRecord;
import io.voltlake.sink.text.Fields;
import io.voltlake.sink.text.RowDecoder;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Reads one file's rows into a decoder, once. After a failure the caller must take them back. */
public final class FileParser {
  /**
   * A file to read.
   *
   * @param active whether the exporter may still be writing it
   * @param fallbackMicros stands for the export time of rows written with skipinternals
   */
  public record Input(
      InputStream bytes,
      long size,
      boolean namedTsv,
      boolean namedByExporter,
      boolean active,
      long fallbackMicros) {}

  /**
   * What was read.
   *
   * @param cutAtLine where a last row starts that was left out as half-written, or 0
   */
  public record Result(long rows, int titleLines, long cutAtLine) {}

  /** Is called each time another megabyte or so has gone into the decoder. */
  public interface Pacer {
    void grown() throws IOException, InterruptedException;
  }

  private static final int PACE_BYTES = 1 << 20;
  private static final String SNAPSHOT =
      "the rows have only the table's own columns, as in the CSV of a snapshot. import takes only exported rows; to load what a table holds, give it a mirror and run voltlake sync. If the exporter wrote this file with skipinternals, set export.skipinternals=true and export.at.least.once=true";
  private static final String TSV_HINT =
      ". The exporter's TSV does not protect tabs and line breaks within values. For a line break in"
          + " the last column set export.type=tsv; otherwise export as CSV";

  private final Input file;
  private final Layout layout;
  private final RowDecoder decoder;
  private final Heading heading;
  private final RoundedNumbers roundedNumbers = new RoundedNumbers();
  private boolean recoded;
  private @Nullable Schema lastSchema;
  private boolean lastEndsInText;
  private long rows;

  public FileParser(Input file, Layout layout, RowDecoder decoder) {
    this.file = file;
    this.layout = layout;
    this.decoder = decoder;
    this.heading = new Heading(layout);
  }

  public Result read(Pacer pacer) throws IOException, BadFile, InterruptedException {
    RecordScanner scanner = null;
    try (Content content = Content.open(file.bytes(), layout.encoding())) {
      recoded = content.recoded();
      scanner = new RecordScanner(content.text(), file.size());
      long cutAtLine = readAll(scanner, pacer);
      if (!layout.trustsLongNumbers()) {
        roundedNumbers.check();
      }
      if (rows == 0 && heading.titles() > 0 && !heading.hasNames()) {
        throw new BadFile(1, "the file has text, but no row as VoltDB's exporter writes them");
      }
      return new Result(rows, heading.titles(), cutAtLine);
    } catch (ZipException | EOFException e) {
      throw new BadFile(lineOf(scanner), "the gzip data after here is damaged or cut short");
    } catch (CharacterCodingException e) {
      throw new BadFile(lineOf(scanner), "the text after here is not in the encoding declared");
    }
  }

  private long readAll(RecordScanner scanner, Pacer pacer)
      throws IOException, BadFile, InterruptedException {
    Records records = new Records(scanner, layout, file.namedTsv());
    long unpaced = 0;
    while (records.advance()) {
      if (records.mayBeCutShort() && !isWhole(records)) {
        return records.line();
      }
      try {
        take(records, records.fields());
      } catch (BadRecord e) {
        boolean misaligned = records.isBare() && e.reason().startsWith("the row has");
        throw new BadFile(records.line(), e.reason() + (misaligned ? TSV_HINT : ""));
      }
      unpaced += scanner.length();
      if (unpaced > PACE_BYTES) {
        unpaced = 0;
        pacer.grown();
      }
    }
    return 0;
  }

  /**
   * Whether a last row with no line end is complete. In an active file it never counts, since the
   * exporter ends every row that it acknowledges.
   */
  private boolean isWhole(Records records) {
    try {
      Fields fields = records.fields();
      return !file.active()
          && (records.isClosed(fields) || (fields.isBlank() && !records.quotedAsExported()));
    } catch (BadRecord e) {
      return false;
    }
  }

  private void take(Records records, Fields fields) throws BadRecord, BadFile {
    if (fields.isBlank() && !isRowOfEmptyText(records, fields)) {
      if (records.isBare() && lastEndsInText) {
        throw new BadRecord("the row has no fields, and may belong to the text before it");
      }
      return;
    } else if (rows == 0 && heading.takeNames(fields, records.line())) {
      return;
    }
    heading.arrange(fields);
    try {
      accept(records, fields, add(records, fields));
    } catch (BadRecord e) {
      if (rows == 0 && looksLikeSnapshot(records, fields, e)) {
        throw new BadRecord(SNAPSHOT);
      } else if (rows > 0 || e.lacksIdentity() || !heading.takeTitle(fields)) {
        throw e;
      }
    }
  }

  /** A snapshot's rows look like those of skipinternals, so the file's name tells them apart. */
  private boolean looksLikeSnapshot(Records records, Fields fields, BadRecord failure) {
    int width = fields.count() + Schema.METADATA.size();
    return !file.namedByExporter()
        && !layout.skipsInternals()
        && (failure.lacksIdentity() || (records.quotedAsExported() && !records.isBare()))
        && layout.schemas().stream().anyMatch(schema -> schema.size() == width)
        && layout.schemas().stream().noneMatch(schema -> schema.size() == fields.count());
  }

  private boolean isRowOfEmptyText(Records records, Fields fields) {
    return layout.skipsInternals()
        && records.quotedAsExported()
        && !layout.needsMoreThan(fields.count());
  }

  /** A spreadsheet can add empty columns. In the exporter's quoting, one may mean stale DDL. */
  private Schema add(Records records, Fields fields) throws BadRecord {
    while (true) {
      try {
        return decoder.add(fields, file.fallbackMicros());
      } catch (BadRecord e) {
        int count = fields.count();
        if (records.isBare()
            || (records.quotedAsExported() && !layout.exactColumns())
            || fields.length(count - 1) > 0
            || layout.schemas().stream()
                .allMatch(schema -> count <= schema.size() - layout.omitted())) {
          throw e;
        }
        fields.dropEmptyAfter(count - 1);
      }
    }
  }

  private void accept(Records records, Fields fields, Schema schema) throws BadRecord, BadFile {
    rows++;
    if (heading.hasNames() && !schema.equals(lastSchema)) {
      heading.check(schema);
      lastSchema = schema;
    }
    boolean resaved = !records.quotedAsExported();
    if (resaved
        && !layout.skipsInternals()
        && fields.text(Schema.EXPORT_TIMESTAMP).startsWith(" ")) {
      throw new BadRecord(
          "spaces follow the separators, so it is unclear which belong to text. Use the exporter's"
              + " original file");
    } else if (records.isBare()) {
      resaved = recoded || heading.isPresent() || records.hasOtherLineEnds();
      records.checkBareRow(fields, resaved);
      lastEndsInText = schema.column(schema.size() - 1).type() == ColumnType.VARCHAR;
    }
    if (resaved) {
      roundedNumbers.inspect(fields, schema, records.line());
    } else if (!layout.skipsInternals()) {
      roundedNumbers.inspectTransaction(fields, records.line());
    }
  }

  private static long lineOf(@Nullable RecordScanner scanner) {
    return scanner == null ? 1 : scanner.line();
  }
}
