package io.voltlake.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.cluster.Installation;
import io.voltlake.connector.row.ColumnType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Fills in the manual's table of readers, and fails where the manual says something else. For each
 * "No" it prints what went wrong.
 */
class ReadersTest {
  @TempDir static Path directory;
  private static SampleLake lake;

  /** A row of the manual's table. It returns what the reader got wrong. */
  private interface Check {
    List<String> run() throws Exception;
  }

  @BeforeAll
  static void fillLake() throws Exception {
    lake = new SampleLake(directory);
  }

  @Test
  void sparkReadsWhatTheManualSays() throws Exception {
    try (SparkReader spark = new SparkReader(directory, lake)) {
      assertManualIsRight("Spark", spark);
    }
  }

  @Test
  void trinoReadsWhatTheManualSays() throws Exception {
    try (TrinoReader trino = new TrinoReader(directory.resolve("trino"))) {
      trino.register(lake);
      assertManualIsRight("Trino", trino);
    }
  }

  @ParameterizedTest
  @CsvSource({"delta-rs SQL, query_builder", "delta-rs Arrow, to_pyarrow_table", "Polars, polars"})
  void pythonReadsWhatTheManualSays(String heading, String method) throws Exception {
    try (PythonReader python = new PythonReader(method, lake)) {
      assertManualIsRight(heading, python);
    }
  }

  private static Map<String, Check> checks(Reader reader) {
    Map<String, Check> checks = new LinkedHashMap<>();
    checks.put("A stream's table", () -> read(reader, "kinds"));
    checks.put("A mirror", () -> read(reader, "rewritten_mirror"));
    checks.put("A mirror with deletion vectors", () -> read(reader, "marked_mirror"));
    checks.put("The cuts", () -> readNewestCut(reader));
    checks.put("`_current` over a stream's table", () -> read(reader, "kinds_current"));
    checks.put("`_current` over a mirror", () -> read(reader, "rewritten_current"));
    checks.put("`_settled`", () -> read(reader, "payments_settled"));
    checks.put("Finds each extreme value by a filter", () -> filter(reader));
    checks.put(
        "Keeps microseconds",
        () -> compare(lake.expected("kinds"), reader.rows("kinds"), time -> time));
    checks.put("Times outside the years 1 to 9999", () -> read(reader, "far_times"));
    return checks;
  }

  private static void assertManualIsRight(String heading, Reader reader) throws IOException {
    Map<String, String> shown = new LinkedHashMap<>();
    checks(reader)
        .forEach(
            (subject, check) -> {
              List<String> faults;
              try {
                faults = check.run();
              } catch (Exception refusal) {
                faults = List.of(refusal.toString());
              }
              shown.put(subject, faults.isEmpty() ? "Yes" : "No");
              System.out.printf("%s | %s | %s%n", heading, subject, shown.get(subject));
              faults.forEach(fault -> System.out.printf("    %.400s%n", fault));
            });
    assertThat(manualsColumn(heading)).as("analysts.md on " + heading).isEqualTo(shown);
  }

  private static Map<String, String> manualsColumn(String heading) throws IOException {
    List<List<String>> table =
        Files.readAllLines(Installation.home().resolveSibling("docs/analysts.md")).stream()
            .dropWhile(line -> !line.startsWith("| | Spark |"))
            .takeWhile(line -> line.startsWith("|"))
            .map(line -> Stream.of(line.split("\\|")).map(String::strip).toList())
            .toList();
    Map<String, String> column = new LinkedHashMap<>();
    table.stream()
        .skip(2)
        .forEach(row -> column.put(row.get(1), row.get(table.get(0).indexOf(heading))));
    return column;
  }

  private static List<String> read(Reader reader, String name) throws Exception {
    return compare(lake.expected(name), reader.rows(name), reader::rounded);
  }

  private static List<String> readNewestCut(Reader reader) throws Exception {
    List<Map<String, Object>> newest = lake.expected("voltlake_cuts");
    return compare(
        newest, reader.rows("voltlake_cuts", "cut", newest.get(0).get("cut")), reader::rounded);
  }

  /** A reader that misreads a file's statistics skips the file, and says nothing. */
  private static List<String> filter(Reader reader) {
    List<String> faults = new ArrayList<>();
    for (ColumnType type : ColumnType.values()) {
      String column = EveryType.column(type);
      for (Object value : EveryType.extremes(type)) {
        if (value.equals(Double.NaN)) {
          continue; // Engines disagree on whether it equals itself.
        }
        List<Map<String, Object>> rows =
            lake.expected("kinds").stream().filter(row -> value.equals(row.get(column))).toList();
        String filter = "%s = %.45s: ".formatted(column, value);
        try {
          compare(rows, reader.rows("kinds", column, value), reader::rounded).stream()
              .limit(1)
              .forEach(fault -> faults.add(filter + fault));
        } catch (Exception refusal) {
          faults.add(filter + refusal);
        }
      }
    }
    return faults;
  }

  private static List<String> compare(
      List<Map<String, Object>> expected,
      List<Map<String, Object>> found,
      UnaryOperator<Instant> rounding) {
    if (found.size() != expected.size()) {
      return List.of(found.size() + " rows, not " + expected.size());
    }
    Set<String> columns = expected.get(0).keySet();
    List<Map<String, Object>> unmatched = new ArrayList<>();
    for (Map<String, Object> row : expected) {
      Map<String, Object> seen = new TreeMap<>(row);
      seen.replaceAll((column, value) -> value instanceof Instant t ? rounding.apply(t) : value);
      unmatched.add(seen);
    }
    List<String> faults = new ArrayList<>();
    for (Map<String, Object> row : found) {
      Map<String, Object> known = new TreeMap<>(row);
      known.keySet().retainAll(columns);
      if (!unmatched.remove(known)) {
        unmatched.stream()
            .filter(other -> known.containsKey("id") && known.get("id").equals(other.get("id")))
            .findFirst()
            .ifPresent(meant -> known.entrySet().removeAll(meant.entrySet()));
        faults.add("wrong values: " + known);
      }
    }
    return faults;
  }
}
