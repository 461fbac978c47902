package io.voltlake.check.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;

/**
 * Shows what each fast path for text gains. The same rows are imported as the exporter spells them,
 * and then in spellings that each send one kind of work to its library.
 */
final class CsvCase extends BenchCase {
  enum Spelling {
    EXPORTED,
    /** The last field has no quotes, so the CSV library splits the row. */
    UNQUOTED,
    /** A plus sign sends a number to BigDecimal. */
    SIGNED_INTEGERS,
    SIGNED_DECIMALS,
    /** The text is the same, but any pattern other than the default goes to SimpleDateFormat. */
    TIME_PATTERN
  }

  private static final int FILES = 2000;
  private static final int ROWS_PER_FILE = 1000;

  CsvCase() {
    super("import-csv");
  }

  @Override
  Figures run(Trial trial) throws IOException, InterruptedException {
    long files = trial.count(FILES);
    Figures figures = new Figures();
    for (Spelling spelling : Spelling.values()) {
      String side =
          switch (spelling) {
            case EXPORTED -> "fast";
            case UNQUOTED -> "library";
            default -> spelling.name().toLowerCase(Locale.ROOT);
          };
      Path directory = trial.side(side).directory();
      ImportCase.write(ImportCase.prepare(directory), 0, files, ROWS_PER_FILE, spelling);
      ImportCase.measure(
          side,
          directory,
          "256m",
          spelling == Spelling.TIME_PATTERN
              ? Map.of("VOLTLAKE_EXPORT_TIMESTAMP_FORMAT", "yyyy-MM-dd' 'HH:mm:ss.SSS")
              : Map.of(),
          figures);
      ImportCase.verify(directory.resolve("lake/orders"), Math.toIntExact(files * ROWS_PER_FILE));
    }
    return figures.ratio("library_over_fast", "library.cpu_s", "fast.cpu_s");
  }
}
