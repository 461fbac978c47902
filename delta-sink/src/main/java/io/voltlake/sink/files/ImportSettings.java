package io.voltlake.sink.files;

import io.voltlake.connector.row.Schema;
import io.voltlake.sink.config.Setting;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.files.csv.Layout;
import io.voltlake.sink.text.Dialect;
import java.nio.charset.Charset;
import java.text.SimpleDateFormat;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.StringEscapeUtils;

/** How {@code voltlake import} finds and reads files. */
public final class ImportSettings {
  /** How a file's fields are separated and quoted. */
  public enum FileType {
    AUTO,
    CSV,
    TSV,
    QUOTED_TSV
  }

  /** What a CRLF within a value means, in a file whose rows also end in CRLF. */
  public enum LineBreaks {
    REFUSE,
    KEEP,
    LF
  }

  public static final Setting<FileType> TYPE =
      Setting.choice(
              "export.type",
              FileType.class,
              "The file exporter's type, or quoted-tsv for tabs with CSV's quoting.")
          .withDefault("auto")
          .forEachStream();
  public static final Setting<Dialect> DELIMITERS =
      Setting.of(
              "export.delimiters",
              "four characters",
              "The file exporter's delimiters: separator, quote, escape and end of row.",
              ImportSettings::delimiters)
          .forEachStream();
  public static final Setting<String> DATE_FORMAT =
      Setting.of(
              "export.dateformat",
              "pattern",
              "The file exporter's dateformat, which shapes the names of files and folders.",
              pattern -> new SimpleDateFormat(pattern, Locale.US).toPattern())
          .withDefault(ExportNames.DEFAULT_DATE_FORMAT);
  public static final Setting<Charset> ENCODING =
      Setting.of(
              "import.encoding",
              "charset",
              "The encoding of files that have no byte-order mark.",
              Charset::forName)
          .withDefault("UTF-8")
          .forEachStream();
  public static final Setting<LineBreaks> LINE_BREAKS =
      Setting.choice(
              "import.line.breaks",
              LineBreaks.class,
              "How to read a CRLF within a value, in a file whose line ends were changed to CRLF.")
          .withDefault("refuse")
          .forEachStream();
  public static final Setting<Boolean> TRUST_LONG_NUMBERS =
      Setting.flag(
              "import.trust.long.numbers",
              "Loads numbers that look as if a spreadsheet had cut them to 15 digits.")
          .withDefault("false")
          .forEachStream();
  public static final Setting<Duration> POLL_INTERVAL =
      Setting.duration("import.poll.interval", "The pause between two scans of import --watch.")
          .withDefault("2s")
          .requiring(pause -> !pause.isZero(), "must be above 0");
  public static final Setting<Duration> ABANDONED_AFTER =
      Setting.duration(
              "import.abandoned.after",
              "How long an active- file stays unchanged before it counts as abandoned. Keep it"
                  + " above the exporter's period.")
          .withDefault("2h");
  public static final Setting<Duration> FOLDER_QUIET =
      Setting.duration(
              "import.folder.quiet",
              "How old the newest file of a loaded folder must be before scans pass over it.")
          .withDefault("1h");
  public static final Setting<Duration> FOLDER_RECHECK =
      Setting.duration(
              "import.folder.recheck",
              "The longest that scans pass over a quiet folder; 0s lists every folder each time.")
          .withDefault("6h");
  public static final Setting<Integer> READERS =
      Setting.count("import.readers", "How many files are fetched from S3 at once.")
          .withDefault("32")
          .requiring(count -> count >= 1 && count <= 128, "must be from 1 to 128");
  public static final List<Setting<?>> ALL =
      List.of(
          TYPE,
          DELIMITERS,
          DATE_FORMAT,
          ENCODING,
          LINE_BREAKS,
          TRUST_LONG_NUMBERS,
          POLL_INTERVAL,
          ABANDONED_AFTER,
          FOLDER_QUIET,
          FOLDER_RECHECK,
          READERS);

  private ImportSettings() {}

  static Layout layout(
      List<Schema> schemas, boolean exactColumns, boolean skipsInternals, Settings settings) {
    FileType type = settings.get(TYPE);
    Dialect ofType =
        switch (type) {
          case TSV -> Dialect.BARE_TSV;
          case QUOTED_TSV -> Dialect.quoted('\t');
          case CSV, AUTO -> null;
        };
    return new Layout(
        schemas,
        exactColumns,
        skipsInternals,
        settings.find(DELIMITERS).or(() -> Optional.ofNullable(ofType)),
        type == FileType.CSV,
        settings.get(ENCODING),
        settings.get(LINE_BREAKS) == LineBreaks.KEEP,
        settings.get(LINE_BREAKS) == LineBreaks.LF,
        settings.get(TRUST_LONG_NUMBERS));
  }

  /**
   * Takes the value as it stands in VoltDB's deployment file, with XML's entities and Java's
   * escapes, of which a properties file may have undone some already. As in the exporter, a quote
   * or escape of NUL means none.
   */
  private static Dialect delimiters(String text) {
    String plain = StringEscapeUtils.unescapeXml(text);
    String marks = plain.replace("\\n", "\n").replace("\\t", "\t");
    if (marks.length() != 4) {
      marks = plain.length() == 4 ? plain : StringEscapeUtils.unescapeJava(plain);
    }
    if (marks.length() != 4 || (marks.charAt(0) == marks.charAt(1) && marks.charAt(1) != 0)) {
      throw new IllegalArgumentException(
          "expected four characters, such as |\"\"\\n or |\"\"&#10;");
    }
    String optional = marks.replace('\0', Dialect.NONE);
    return new Dialect(marks.charAt(0), optional.charAt(1), optional.charAt(2), marks.charAt(3));
  }
}
