package io.voltlake.check.bench;

import io.voltlake.check.cluster.Child;
import java.util.List;

/**
 * Shows what our page encoder gains. Parquet-MR's record API has nothing to receive, check or
 * commit, and is compared with all that the daemon does for the same rows.
 */
final class ParquetCase extends BenchCase {
  private static final long ROWS = 5_000_000;

  ParquetCase() {
    super("parquet");
  }

  @Override
  Figures run(Trial trial) throws InterruptedException {
    Figures figures = measureLibrary(trial);
    long rows = trial.count(ROWS);
    try (BenchLake lake = BenchLake.onDisk(trial).start()) {
      TenfoldCase.measure("warm_up", rows, lake, new Figures());
      TenfoldCase.measure("voltlake", rows, lake, figures).requireExactlyOnce(lake);
    }
    return figures
        .put("voltlake.rows_per_cpu_s", rows / figures.get("voltlake.daemon.cpu_s"))
        .ratio("ratio", "voltlake.rows_per_cpu_s", "rows_per_s");
  }

  private static Figures measureLibrary(Trial trial) throws InterruptedException {
    List<String> command = Child.java("512m");
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=4",
            "-Dlogback.configurationFile=voltlake-check-logback.xml",
            "-cp",
            System.getProperty("java.class.path"),
            ParquetAlone.class.getName(),
            trial.directory().toString(),
            Long.toString(trial.count(ROWS))));
    try (Child writer = Child.start("Parquet-MR", trial.directory().resolve("log"), command)) {
      Usage usage = Usage.untilExit(writer);
      List<String> lines = writer.output().lines().toList();
      return new Figures()
          .put("rows_per_s", Double.parseDouble(lines.get(lines.size() - 1)))
          .put("writer", usage);
    }
  }
}
