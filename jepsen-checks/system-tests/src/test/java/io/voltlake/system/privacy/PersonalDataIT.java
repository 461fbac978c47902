package io.voltlake.system.privacy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.system.Feed;
import io.voltlake.system.Finished;
import io.voltlake.system.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hashing, expiry and erasure through the launchers, beside a running daemon. */
class PersonalDataIT {
  private static final String PAN = "411111111111";
  private static final List<Column> MORE =
      List.of(new Column("pan", ColumnType.VARCHAR), new Column("email", ColumnType.VARCHAR));
  private static final String DDL =
      "CREATE TABLE cards EXPORT TO TARGET lake ON INSERT, UPDATE, DELETE (id BIGINT NOT NULL, pan VARCHAR(20), email VARCHAR(40), PRIMARY KEY (id));\n"
          + "CREATE STREAM visits EXPORT TO TARGET lake (id BIGINT NOT NULL);";

  @TempDir Path directory;

  private static Block cards(long first, long last) {
    return Feed.rows(
        first,
        last,
        MORE,
        (row, id) -> {
          row.column(7).addString(PAN + (1000 + id));
          row.column(8).addString(email(id));
        });
  }

  private static String email(long id) {
    return "person-" + id + "@example.com";
  }

  private Map<String, String> settings() throws IOException {
    return Map.of(
        "hash.key", "0123456789abcdef".repeat(2),
        "schema.ddl", Files.writeString(directory.resolve("ddl.sql"), DDL).toString(),
        "checkpoint.interval", "2",
        "mirror.interval", "100ms",
        "stream.cards.columns.hash", "pan",
        "stream.cards.mirror", "true",
        "stream.cards.mirror.deletion.vectors", "true",
        "stream.visits.retention.rows", "1h");
  }

  @Test
  void leavesNoErasedOrHashedValueInAnyByteOfTheLake() throws Exception {
    Map<String, String> settings = settings();
    try (Site site = new Site(directory);
        DaemonProcess daemon = Site.daemonIn(directory, "daemon").set(settings).start()) {
      List<String> lines = new ArrayList<>(List.of("lake.uri=" + site.lake()));
      settings.forEach((key, value) -> lines.add(key + "=" + value));
      String config = Files.write(directory.resolve("voltlake.properties"), lines).toString();
      Feed.deliver(daemon, "visits", Feed.rows(1, 5));
      Feed.deliver(daemon, "cards", cards(1, 10));
      Feed.deliver(daemon, "cards", cards(11, 20));
      Site.patiently().until(() -> site.count("cards_mirror") == 20 && site.count("visits") == 0);

      Path exports = Files.createDirectory(directory.resolve("exports"));
      Files.writeString(
          exports.resolve("n-1-CARDS-20250615000000.csv"),
          "\"21\",\"1750000000021000\",\"21\",\"0\",\"0\",\"1\",\"" + PAN + "x\",\"\",\"\"\n");
      Finished refused = Finished.voltlake("import", "-c", config, exports.toString()).exiting(1);
      assertThat(refused.out() + refused.err()).contains("value hidden").doesNotContain(PAN);

      Path values =
          Files.writeString(
              directory.resolve("values.csv"),
              "\uFEFFEmail\r\n\"" + email(1) + "\",\r\n\r\n" + email(9) + " \r\n");
      assertThat(
              Finished.voltlake("erase", "cards", "-c", config, "--where", "pan=" + PAN + "1005")
                  .success())
          .contains("cards: 1 rows match", "cards_mirror: 1 rows match", "Nothing was changed");
      assertThat(textOf(site.lake())).contains(email(1), email(9));
      assertThat(
              Finished.voltlake(
                      "erase",
                      "cards",
                      "-c",
                      config,
                      "--where",
                      "email",
                      "--values",
                      values.toString(),
                      "--yes",
                      "--purge")
                  .success())
          .contains(
              "cards: erased 2 rows",
              "cards_mirror: erased 2 rows",
              "none holds",
              "versioned bucket")
          .doesNotContain("example.com");

      Feed.deliver(daemon, "cards", cards(1, 21));
      Feed.deliver(daemon, "visits", Feed.rows(1, 5));
      Site.patiently().until(() -> site.count("cards_mirror") == 19);
      assertThat(site.ids("cards")).hasSize(19).doesNotContain(1L, 9L);
      assertThat(Finished.voltlake("status", "-c", config).success())
          .contains("cards: 2 rows erased", "visits: 5 rows expired");
      assertThat(
              Finished.checker("audit", "--table", site.lake().resolve("cards").toString())
                  .success())
          .contains("erased 2, expired 0");
      daemon.close();
      assertThat(textOf(site.lake()) + Files.readString(directory.resolve("daemon.log")))
          .contains(email(2))
          .doesNotContain(PAN, email(1), email(9));
    }
  }

  /** Every name and byte under a directory, and every Parquet file as DuckDB decodes it. */
  private static String textOf(Path lake) throws IOException, SQLException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> paths = Files.walk(lake);
        Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckdb.createStatement()) {
      for (Path path : paths.filter(path -> !path.toString().endsWith(".partial")).toList()) {
        text.append(path)
            .append(Files.isRegularFile(path) ? Files.readString(path, ISO_8859_1) : "");
        if (path.toString().endsWith(".parquet")) {
          try (ResultSet rows =
              statement.executeQuery("SELECT t::VARCHAR FROM read_parquet('" + path + "') t")) {
            while (rows.next()) {
              text.append(rows.getString(1)).append('\n');
            }
          }
        }
      }
    }
    return text.toString();
  }
}
