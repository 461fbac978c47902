package io.voltlake.system.mirrors;

import static io.voltlake.system.Site.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.cluster.ExportTarget;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.system.Finished;
import io.voltlake.system.Site;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.voltdb.VoltTable;
import org.voltdb.VoltType;
import org.voltdb.types.TimestampType;

/**
 * A partitioned table with a composite key and deletion vectors, and a replicated one with every
 * type, in a real VoltDB. The tests tell one story, in order.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MirrorsIT {
  private static final String DDL =
      """
      CREATE TABLE accounts EXPORT TO TARGET lake ON INSERT, UPDATE, DELETE (
        region VARCHAR(20) NOT NULL, id INTEGER NOT NULL, balance BIGINT, PRIMARY KEY (region, id));
      PARTITION TABLE accounts ON COLUMN region;
      CREATE TABLE kinds EXPORT TO TARGET lake ON INSERT, UPDATE, DELETE (
        seen TIMESTAMP NOT NULL, code VARBINARY(4) NOT NULL, price DECIMAL NOT NULL, tiny TINYINT,
        few SMALLINT, ratio FLOAT, note VARCHAR(20), spot GEOGRAPHY_POINT, shape GEOGRAPHY,
        PRIMARY KEY (seen, code, price));
      """;
  private static final List<String> REGIONS = List.of("", "é", "it's", "north", "north ", "南");

  @TempDir static Path directory;
  private static Site site;
  private static DaemonProcess daemon;
  private static VoltCluster volt;
  private static Map<String, String> settings;

  /** The first rows go to another lake, so this one's export never sees them. */
  @BeforeAll
  static void start() {
    site = new Site(directory);
    daemon = Site.daemonIn(directory, "daemon");
    daemon.set("lake.uri", directory.resolve("elsewhere").toString()).launch();
    volt =
        VoltCluster.in(directory.resolve("volt"))
            .flushInterval(Duration.ofSeconds(1))
            .export(ExportTarget.lake(daemon.address()))
            .start();
    volt.ddl(DDL);
    for (String region : REGIONS) {
      IntStream.range(-20, 40).forEach(id -> volt.call("ACCOUNTS.insert", region, id, 100));
    }
    for (int row = 0; row < 60; row++) {
      volt.call(
          "@AdHoc",
          "INSERT INTO kinds VALUES (?, ?, ?, -7, NULL, 0.1, 'ü', PointFromText('POINT(1.5 -2.25)'),"
              + " PolygonFromText('POLYGON((0 0, 1 0, 1 1, 0 0))'))",
          new TimestampType(1_000_001L * (row / 20 - 1)),
          new byte[] {(byte) (row / 5 % 4 * 80)},
          BigDecimal.valueOf(row % 5 - 2, 12));
    }
    awaitExported();
    daemon.kill();
    settings =
        Map.of(
            "lake.uri", site.lake().toString(),
            "volt.servers", volt.address(),
            "cut.interval", "500ms",
            "mirror.interval", "500ms",
            "sync.rate", "300",
            "stream.accounts.mirror", "true",
            "stream.accounts.mirror.deletion.vectors", "true",
            "stream.kinds.mirror", "true");
    daemon.set(settings).start().awaitWriter();
  }

  @AfterAll
  static void stop() {
    System.out.println(daemon.process().output());
    daemon.close();
    volt.close();
    site.close();
  }

  @Test
  @Order(1)
  void loadsTheRowsThatTheTablesAlreadyHad() {
    awaitEqual();
    patiently().until(() -> mirror("kinds").path("inStep").asBoolean());

    assertThat(site.count("accounts_mirror")).isEqualTo(360);
    assertThat(site.count("accounts")).as("synced rows stay out of the stream's table").isZero();
    assertThat(site.table("accounts_mirror").protocol()).containsExactly(3, 7);
    assertThat(site.table("kinds_mirror").protocol()).containsExactly(1, 2);
    assertThat(site.count("kinds_mirror")).isEqualTo(60);
  }

  @Test
  @Order(2)
  void followsUpdatesKeyChangesAndDeletesAndTheCutsNameItsVersions() {
    List<Map<String, Object>> loaded = own(site.table("kinds_mirror"));
    long version = site.table("kinds_mirror").version();
    volt.sql("UPDATE kinds SET tiny = tiny");
    volt.sql("UPDATE accounts SET balance = balance + id WHERE id < 0");
    volt.sql("UPDATE accounts SET id = id + 1000 WHERE id = 7");
    volt.sql("DELETE FROM accounts WHERE id = 8");
    awaitEqual();

    patiently()
        .until(
            () ->
                site.table("kinds_mirror").rows().stream()
                    .allMatch(row -> row.get("volt_partition_id") != null));
    assertThat(site.table("kinds_mirror").version()).isGreaterThan(version);
    assertThat(own(site.table("kinds_mirror")))
        .as("exported values equal those that a sync read")
        .usingRecursiveComparison()
        .ignoringCollectionOrder()
        .isEqualTo(loaded);
    patiently()
        .untilAsserted(
            () -> {
              Object named =
                  site.table("voltlake_cuts").rows().stream()
                      .filter(
                          row ->
                              row.get("stream").equals("accounts")
                                  && row.get("mirror_version") != null)
                      .max(Comparator.comparing(row -> (Long) row.get("cut")))
                      .map(row -> row.get("mirror_version"))
                      .orElse(0L);
              assertThat(own(site.table("accounts_mirror").location().asOf((Long) named)))
                  .containsExactlyInAnyOrderElementsOf(accounts());
            });
  }

  @Test
  @Order(3)
  void theCommandsKnowTheMirrors() {
    assertThat(voltlake("sync", "--dry-run").success())
        .contains("accounts: would add 0 rows, change 0 and remove 0", "kinds: would add 0 rows");
    assertThat(voltlake("sync", "kinds").success())
        .contains("added 0 rows, changed 0 and removed 0");
    assertThat(voltlake("status").out())
        .contains("accounts: its mirror is in step, with whole transactions");
    assertThat(voltlake("register", "--engine=duckdb").success())
        .containsPattern(
            "accounts_current\" AS\\s+SELECT \"region\", \"id\", \"balance\" FROM \\S+accounts_mirror");
    assertThat(voltlake("validate", "--set=stream.kinds.columns.exclude=code").exiting(2).err())
        .contains("code", "key");
  }

  @Test
  @Order(4)
  void healsAfterNewColumnsDroppedColumnsAndARecovery() {
    volt.ddl("ALTER TABLE accounts ADD COLUMN fee BIGINT DEFAULT 5 NOT NULL");
    volt.ddl("ALTER TABLE kinds DROP COLUMN note");
    awaitEqual();
    patiently().until(() -> !site.table("kinds_mirror").columns().contains("note"));

    volt.snapshot();
    volt.sql("DELETE FROM accounts WHERE id > 10");
    awaitEqual();
    volt.kill();
    volt.recover();
    volt.sql("UPDATE accounts SET fee = 6 WHERE id = 1");
    awaitEqual();

    assertThat(site.count("accounts_mirror")).isEqualTo(354);
    assertThat(daemon.process().output())
        .contains("The mirror of accounts is out of step: the database was recovered");
  }

  @Test
  @Order(5)
  void truncateEmptiesTheMirror() {
    volt.sql("TRUNCATE TABLE accounts");

    patiently().until(() -> site.count("accounts_mirror") == 0);
    assertThat(site.count("kinds_mirror")).isEqualTo(60);
  }

  private static void awaitExported() {
    volt.call("@Quiesce");
    patiently()
        .until(
            () -> {
              VoltTable sources = volt.call("@Statistics", "EXPORT", 0)[0];
              long pending = 0;
              while (sources.advanceRow()) {
                pending += sources.getLong("TUPLE_PENDING");
              }
              return pending == 0;
            });
  }

  private static void awaitEqual() {
    patiently()
        .pollInterval(Duration.ofMillis(300))
        .untilAsserted(
            () -> {
              assertThat(mirror("accounts").path("inStep").asBoolean())
                  .as("%s", mirror("accounts"))
                  .isTrue();
              assertThat(own(site.table("accounts_mirror")))
                  .containsExactlyInAnyOrderElementsOf(accounts());
            });
  }

  private static JsonNode mirror(String stream) {
    return daemon.status().orElseThrow().findParents("stream").stream()
        .filter(each -> each.path("stream").asText().equals(stream))
        .findAny()
        .orElseGet(() -> daemon.status().orElseThrow())
        .path("mirror");
  }

  private static List<Map<String, Object>> accounts() {
    VoltTable table = volt.sql("SELECT * FROM accounts");
    List<Map<String, Object>> rows = new ArrayList<>();
    while (table.advanceRow()) {
      Map<String, Object> row = new HashMap<>();
      for (int column = 0; column < table.getColumnCount(); column++) {
        VoltType type = table.getColumnType(column);
        row.put(table.getColumnName(column).toLowerCase(Locale.ROOT), table.get(column, type));
      }
      rows.add(row);
    }
    return rows;
  }

  private static List<Map<String, Object>> own(DeltaTable mirror) {
    List<Map<String, Object>> rows = new ArrayList<>();
    mirror.rows().forEach(row -> rows.add(new HashMap<>(row)));
    rows.forEach(row -> row.keySet().removeIf(column -> column.startsWith("volt_")));
    return rows;
  }

  private static Finished voltlake(String... words) {
    List<String> arguments = new ArrayList<>(List.of(words));
    settings.forEach((key, value) -> arguments.add("--set=" + key + "=" + value));
    return Finished.voltlake(arguments.toArray(String[]::new));
  }
}
