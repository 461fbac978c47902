package io.voltlake.sink.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.connector.row.Block;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.lake.OnDisk;
import io.voltlake.sink.lake.TestLake;
import io.voltlake.sink.maintenance.Compaction;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random columns across pages, read back by two other implementations of Parquet, and by ours. */
class PageEncodingTest extends OnDisk {
  private static final List<String> NAMES = List.of("s", "l", "f", "d", "v", "b", "t", "o");

  private static Object[] row(Random random, int number, int nullPercent, int distinctTexts) {
    // Texts stop repeating part of the way in, so that a dictionary is given up after some pages.
    String text =
        "é"
            + random.nextInt(number < 30_000 ? distinctTexts : Integer.MAX_VALUE)
            + "x".repeat(number % 3 * 10);
    Object[] values = {
      (short) random.nextInt(),
      random.nextLong(),
      random.nextGaussian(),
      BigDecimal.valueOf(random.nextLong(), 12),
      text,
      new byte[random.nextInt(3)],
      LocalDate.ofEpochDay(random.nextInt(-700_000, 2_900_000)),
      random.nextBoolean()
    };
    Arrays.setAll(values, i -> random.nextInt(100) < nullPercent ? null : values[i]);
    return values;
  }

  @ParameterizedTest
  @CsvSource({"0, 5", "0, 1000000", "1, 1000000", "50, 50", "100, 1"})
  void readsBackTheValuesAndTheirBounds(int nullPercent, int distinctTexts)
      throws IOException, SQLException {
    Random random = new Random(nullPercent);
    Rows rows =
        new Rows(
            "s SMALLINT",
            "l BIGINT",
            "f FLOAT",
            "d DECIMAL",
            "v VARCHAR",
            "b VARBINARY",
            "t DATE",
            "o BOOLEAN");
    List<Object[]> expected = new ArrayList<>();
    List<Block> blocks = new ArrayList<>();
    while (expected.size() < 45_000) {
      expected.add(row(random, expected.size(), nullPercent, distinctTexts));
      rows.add(expected.size(), expected.get(expected.size() - 1));
      if (random.nextInt(3000) == 0) {
        blocks.add(rows.build());
      }
    }
    blocks.add(rows.build());
    Lake.await(lakes.guest().submit(new Batch("orders", blocks, Map.of(), Batch.CAUGHT_UP)));

    assertThat(Arrays.deepEquals(stored(), expected.toArray())).as("as written").isTrue();
    assertBoundsAgreeWithDuckDb();

    expected.add(row(random, expected.size(), nullPercent, distinctTexts));
    rows.add(expected.size(), expected.get(expected.size() - 1));
    Lake lake = lakes.guest();
    TestLake.send(lake, rows.build());
    assertThat(new Compaction(lake.table(TestLake.STREAM), () -> false).mergeAll().replaced())
        .isEqualTo(2);
    assertThat(Arrays.deepEquals(stored(), expected.toArray())).as("as copied").isTrue();
  }

  private Object[][] stored() {
    return lakes.table().rows().stream()
        .sorted(Comparator.comparing(row -> (Long) row.get("volt_export_sequence_number")))
        .map(row -> NAMES.stream().map(row::get).toArray())
        .toArray(Object[][]::new);
  }

  private void assertBoundsAgreeWithDuckDb() throws IOException, SQLException {
    String entry =
        Files.readAllLines(lakes.logFile(1, "json")).stream()
            .filter(line -> line.startsWith("{\"add\""))
            .findAny()
            .orElseThrow();
    ObjectMapper json =
        new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    JsonNode add = json.readTree(entry).get("add");
    JsonNode statistics = json.readTree(add.get("stats").asText());
    for (String name : List.of("s", "l", "f", "d", "v", "t")) {
      String sql =
          "SELECT count(*) - count(c), min(c), max(c) FROM (SELECT first("
              + name
              + ") c FROM read_parquet(?) GROUP BY volt_export_sequence_number)";
      try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
          PreparedStatement query = duck.prepareStatement(sql)) {
        query.setString(1, lakes.directory().resolve(add.get("path").asText()).toString());
        ResultSet found = query.executeQuery();
        found.next();
        assertThat(statistics.at("/nullCount/" + name).asLong()).isEqualTo(found.getLong(1));
        assertBound(statistics.at("/minValues/" + name), boundOf(name, found.getString(2), false));
        assertBound(statistics.at("/maxValues/" + name), boundOf(name, found.getString(3), true));
      }
    }
  }

  private static String boundOf(String column, String extreme, boolean upper) {
    return column.equals("d") && extreme != null
        ? FileStatistics.decimal(new BigDecimal(extreme), upper).orElseThrow().toString()
        : extreme;
  }

  private static void assertBound(JsonNode bound, String actual) {
    if (bound.isNumber()) {
      assertThat(bound.decimalValue()).isEqualByComparingTo(actual);
    } else {
      assertThat(bound.textValue()).isEqualTo(actual);
    }
  }
}
