package io.voltlake.check.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Shows what the fast path for splitting CSV gains. The same rows are imported twice: quoted as the
 * exporter quotes, and with no quotes around the last field, which sends them to the CSV library.
 */
final class CsvCase extends BenchCase {
  private static final int FILES = 3000;
  private static final int ROWS_PER_FILE = 1000;

  CsvCase() {
    super("import-csv");
  }

  @Override
  Figures run(Trial trial) throws IOException, InterruptedException {
    long files = trial.count(FILES);
    Figures figures = new Figures();
    for (String side : List.of("fast", "library")) {
      Path directory = trial.side(side).directory();
      ImportCase.write(ImportCase.prepare(directory), 0, files, ROWS_PER_FILE, side.equals("fast"));
      ImportCase.measure(side, directory, "256m", figures);
      ImportCase.verify(directory.resolve("lake/orders"), Math.toIntExact(files * ROWS_PER_FILE));
    }
    return figures.ratio("library_over_fast", "library.cpu_s", "fast.cpu_s");
  }
}
