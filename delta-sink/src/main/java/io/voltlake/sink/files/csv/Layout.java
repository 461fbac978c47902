package io.voltlake.sink.files.csv;

import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.text.Dialect;
import java.nio.charset.Charset;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * How one stream's files are to be read.
 *
 * @param exactColumns whether the exporter itself wrote the schema
 * @param declared the dialect, if the settings give one
 * @param alwaysQuoted whether even a .tsv file is known to be quoted
 * @param keepsCrLf whether a CRLF within a value is kept, in a file whose rows end in CRLF
 * @param undoesCrLf whether it is read as LF; with neither, such a file is refused
 */
public record Layout(
    List<Schema> schemas,
    boolean exactColumns,
    boolean skipsInternals,
    Optional<Dialect> declared,
    boolean alwaysQuoted,
    Charset encoding,
    boolean keepsCrLf,
    boolean undoesCrLf,
    boolean trustsLongNumbers) {
  private static final String SEPARATORS = ",;\t|";
  private static final int INTERNALS = Schema.METADATA.size();

  /** How many of a schema's leading columns the files leave out. */
  int omitted() {
    return skipsInternals ? INTERNALS : 0;
  }

  /** The dialect that was declared, or else the one that the start of a file shows. */
  Dialect dialect(boolean namedTsv, String sample) {
    return declared.orElseGet(() -> shown(namedTsv && !alwaysQuoted, sample));
  }

  /**
   * VoltDB's six leading columns hold only numbers, or their names in a header, so the first
   * separator in such a line cannot be part of a value.
   */
  private Dialect shown(boolean tsv, String sample) {
    for (Iterator<String> lines = sample.lines().iterator(); !skipsInternals && lines.hasNext(); ) {
      String line = lines.next();
      for (int at = 0; at < line.length(); at++) {
        char mark = line.charAt(at);
        if (SEPARATORS.indexOf(mark) >= 0
            && line.chars().filter(other -> other == mark).limit(INTERNALS).count() == INTERNALS
            && (line.toLowerCase(Locale.ROOT).contains("volt_") || line.matches("[\" ]*-?\\d.*"))
            && line.substring(0, at).matches("(?i)[\" ]*(-?\\d[\\d.,e+]*|[a-z_][\\w ]*)[\" ]*")) {
          boolean bare = mark == '\t' && tsv && !line.startsWith("\"");
          return bare ? Dialect.BARE_TSV : Dialect.quoted(mark);
        }
      }
    }
    return tsv ? Dialect.BARE_TSV : Dialect.CSV;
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
