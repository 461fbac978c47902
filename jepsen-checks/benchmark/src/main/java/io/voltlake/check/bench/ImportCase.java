package io.voltlake.check.bench;

import io.voltlake.check.bench.CsvCase.Spelling;
import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Imports many small files from one folder, which is the hardest layout, and then scans it again
 * with a hundredth more. Times run from launch to exit.
 */
final class ImportCase extends BenchCase {
  private static final int ROWS_PER_FILE = 10;
  private static final String PLACED = "2026-01-01 12:30:45.123";
  private static final int PARTITIONS = 4;
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  private static final DateTimeFormatter PERIOD =
      DateTimeFormatter.ofPattern("yyyyMMddHHmmss").withZone(ZoneOffset.UTC);
  private static final String DDL =
      "CREATE STREAM ORDERS (ID BIGINT, ITEMS INTEGER, RATIO FLOAT, PRICE DECIMAL,"
          + " NOTE VARCHAR(64), PLACED TIMESTAMP);";

  private final int files;
  private final String heap;

  private ImportCase(String name, int files, String heap, Target... targets) {
    super(name, targets);
    this.files = files;
    this.heap = heap;
  }

  static List<BenchCase> all() {
    return List.of(
        new ImportCase("import-50k", 50_000, "256m", Target.atMost("import.time_s", 60)),
        new ImportCase("import-500k", 500_000, "512m"),
        new CsvCase());
  }

  @Override
  Figures run(Trial trial) throws IOException, InterruptedException {
    long first = trial.count(files);
    long all = first + Math.max(1, first / 100);
    Path source = prepare(trial.directory());
    Figures figures = new Figures().put("files", (double) first);
    write(source, 0, first, ROWS_PER_FILE, Spelling.EXPORTED);
    measure("import", trial.directory(), heap, Map.of(), figures);
    write(source, first, all, ROWS_PER_FILE, Spelling.EXPORTED);
    measure("rescan", trial.directory(), heap, Map.of(), figures);
    verify(trial.directory().resolve("lake/orders"), Math.toIntExact(all * ROWS_PER_FILE));
    return figures;
  }

  /** Writes the DDL, and returns the empty folder that is to be imported. */
  static Path prepare(Path directory) throws IOException {
    Files.writeString(directory.resolve("ddl.sql"), DDL);
    return Files.createDirectory(directory.resolve("export"));
  }

  static void measure(
      String step, Path directory, String heap, Map<String, String> environment, Figures figures)
      throws InterruptedException {
    ProcessBuilder command =
        Installation.command(
                "voltlake",
                List.of(
                    "import", "export", "--set", "lake.uri=lake", "--set", "schema.ddl=ddl.sql"))
            .directory(directory.toFile());
    command.environment().put("JAVA_OPTS", BenchLake.NO_CLASS_ARCHIVE + " -Xmx" + heap);
    command.environment().putAll(environment);
    long started = System.nanoTime();
    try (Child child = Child.start(step, directory.resolve(step + ".log"), command)) {
      figures.put(step, Usage.untilExit(child));
      figures.put(step + ".time_s", (System.nanoTime() - started) / 1e9);
    }
  }

  static void write(Path source, long fromFile, long toFile, int rowsPerFile, Spelling spelling)
      throws IOException {
    for (long file = fromFile; file < toFile; file++) {
      Instant period = START.plusSeconds(file);
      StringBuilder rows = new StringBuilder();
      for (long id = file * rowsPerFile; id < (file + 1) * rowsPerFile; id++) {
        long sequence = id / PARTITIONS + 1;
        long partition = id % PARTITIONS;
        long micros = (period.toEpochMilli() + id % rowsPerFile) * 1000;
        Stream<Object> fields =
            Stream.of(
                sequence << 14 | partition,
                micros,
                sequence,
                partition,
                0,
                1,
                id,
                id % 50,
                id / 8.0,
                (spelling == Spelling.SIGNED_DECIMALS ? "+" : "") + id % 1000 + ".990000000000",
                "order " + id);
        String sign = spelling == Spelling.SIGNED_INTEGERS ? "+" : "";
        rows.append(
            fields
                .map(value -> (value instanceof Long ? sign : "") + value)
                .collect(Collectors.joining("\",\"", "\"", "\",")));
        rows.append(spelling == Spelling.UNQUOTED ? PLACED : '"' + PLACED + '"').append('\n');
      }
      Files.writeString(source.resolve("bench-1-ORDERS-" + PERIOD.format(period) + ".csv"), rows);
    }
  }

  static void verify(Path location, int rows) {
    DeltaTable table = DeltaTable.open(location);
    BitSet ids = new BitSet(rows);
    table.scan(List.of("id"), row -> ids.set(Math.toIntExact(row.getLong(0))));
    if (table.count() != rows || ids.nextClearBit(0) != rows) {
      throw new IllegalStateException(
          "%s has %d rows with %d different ids, and should have %d of each"
              .formatted(location, table.count(), ids.cardinality(), rows));
    }
  }
}
