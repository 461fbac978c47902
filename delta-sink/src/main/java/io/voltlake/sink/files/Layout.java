package io.voltlake.sink.files;

import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.text.Dialect;
import java.nio.charset.Charset;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** How one stream's files are to be read: its settings, and the columns that its rows can have. */
record Layout(
    List<Schema> schemas,
    boolean exactColumns,
    boolean skipsInternals,
    ImportSettings.FileType type,
    Optional<Dialect> delimiters,
    Charset encoding,
    ImportSettings.LineBreaks lineBreaks,
    boolean trustsLongNumbers) {
  private static final String SEPARATORS = ",;\t|";
  private static final int INTERNALS = Schema.METADATA.size();

  /** {@code exactColumns} says that the exporter itself wrote the schema. */
  static Layout of(
      List<Schema> schemas, boolean exactColumns, boolean skipsInternals, Settings settings) {
    return new Layout(
        schemas,
        exactColumns,
        skipsInternals,
        settings.get(ImportSettings.TYPE),
        settings.find(ImportSettings.DELIMITERS),
        settings.get(ImportSettings.ENCODING),
        settings.get(ImportSettings.LINE_BREAKS),
        settings.get(ImportSettings.TRUST_LONG_NUMBERS));
  }

  /** How many of a schema's leading columns the files leave out. */
  int omitted() {
    return skipsInternals ? INTERNALS : 0;
  }

  /** The dialect that was declared, or else the one that the start of a file shows. */
  Dialect dialect(FileKind kind, String sample) {
    return delimiters.orElseGet(
        () ->
            switch (type) {
              case TSV -> Dialect.BARE_TSV;
              case QUOTED_TSV -> Dialect.quoted('\t');
              case CSV -> shown(FileKind.CSV, sample);
              case AUTO -> shown(kind, sample);
            });
  }

  /** VoltDB's six columns are numbers, so the first separator after them or their names is sure. */
  private Dialect shown(FileKind kind, String sample) {
    for (Iterator<String> lines = sample.lines().iterator(); !skipsInternals && lines.hasNext(); ) {
      String line = lines.next();
      for (int at = 0; at < line.length(); at++) {
        char mark = line.charAt(at);
        if (SEPARATORS.indexOf(mark) >= 0
            && line.chars().filter(other -> other == mark).limit(INTERNALS).count() == INTERNALS
            && (line.toLowerCase(Locale.ROOT).contains("volt_") || line.matches("[\" ]*-?\\d.*"))
            && line.substring(0, at).matches("(?i)[\" ]*(-?\\d[\\d.,e+]*|[a-z_][\\w ]*)[\" ]*")) {
          boolean bare = mark == '\t' && kind == FileKind.TSV && !line.startsWith("\"");
          return bare ? Dialect.BARE_TSV : Dialect.quoted(mark);
        }
      }
    }
    return kind == FileKind.TSV ? Dialect.BARE_TSV : Dialect.CSV;
  }

  /** Whether a record of this many fields is too short for any version of the stream. */
  boolean needsMoreThan(int fields) {
    return schemas.stream().noneMatch(schema -> schema.size() - omitted() == fields)
        && schemas.stream().anyMatch(schema -> schema.size() - omitted() > fields);
  }

  /** Whether a row of this many fields can end in text. */
  boolean endsInText(int fields) {
    return schemas.stream()
        .anyMatch(
            schema ->
                schema.size() - omitted() == fields
                    && schema.column(schema.size() - 1).type() == ColumnType.VARCHAR);
  }
}
