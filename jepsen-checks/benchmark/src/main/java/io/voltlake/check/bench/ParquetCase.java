package io.voltlake.check.bench;

import io.voltlake.check.cluster.Child;
import java.util.List;

/**
 * The upper bound on speed: Parquet-MR alone on the same rows, with nothing to receive, check or
 * commit.
 */
final class ParquetCase extends BenchCase {
  private static final long ROWS = 5_000_000;

  ParquetCase() {
    super("parquet");
  }

  @Override
  Figures run(Trial trial) throws InterruptedException {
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
