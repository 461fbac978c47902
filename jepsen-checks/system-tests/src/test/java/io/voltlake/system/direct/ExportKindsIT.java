package io.voltlake.system.direct;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.cluster.ExportTarget;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.system.Site;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.voltdb.types.GeographyPointValue;
import org.voltdb.types.GeographyValue;
import org.voltdb.types.TimestampType;

/** Every kind of value and of export that VoltDB has, from a real server to Delta Kernel. */
class ExportKindsIT {
  private static final String OPERATION = "volt_export_operation";
  private static final String LARGEST_DECIMAL = "99999999999999999999999999.999999999999";
  private static final List<String> KINDS =
      List.of("tiny", "small", "whole", "big", "ratio", "price", "label", "raw", "seen");

  @TempDir static Path directory;
  private static Site site;
  private static VoltCluster volt;

  @BeforeAll
  static void start() throws IOException {
    String token = Files.writeString(directory.resolve("token"), "shared-secret").toString();
    DaemonProcess daemon = Site.daemonIn(directory, "daemon").set("token.file", token);
    site =
        Site.withVolt(
            directory, daemon, ExportTarget.lake(daemon.address()).with("token.file", token));
    volt = site.volt();
  }

  @AfterEach
  void dropAll() {
    site.dropAll();
  }

  @AfterAll
  static void stop() {
    site.close();
  }

  @Test
  void everyTypeArrivesExactly() {
    site.createStream(
        "kinds",
        ", tiny TINYINT, small SMALLINT, whole INTEGER, big BIGINT, ratio FLOAT, price DECIMAL,"
            + " label VARCHAR(100), raw VARBINARY(8), seen TIMESTAMP");
    List<Object[]> sent = extremes();
    for (int id = 0; id < sent.size(); id++) {
      Stream<Object> values = Arrays.stream(sent.get(id)).map(ExportKindsIT::forVoltDb);
      volt.call("KINDS.insert", Stream.concat(Stream.of(id), values).toArray());
    }

    for (Map<String, Object> row : site.rows("kinds", sent.size())) {
      Object[] expected = sent.get(((Long) row.get("id")).intValue());
      assertThat(KINDS.stream().map(row::get).toArray()).containsExactly(expected);
      Instant exported = (Instant) row.get("volt_export_timestamp");
      assertThat(exported).isBetween(Instant.now().minus(Duration.ofHours(1)), Instant.now());
      assertThat(row)
          .containsEntry("volt_export_date", LocalDate.ofInstant(exported, ZoneOffset.UTC));
    }
    assertThat(DeltaTable.open(site.lake().resolve("kinds")).protocol()).containsExactly(1, 2);
  }

  /** VoltDB takes each integer type's least value for null. */
  private static List<Object[]> extremes() {
    List<Object[]> rows = new ArrayList<>();
    rows.add(new Object[KINDS.size()]);
    rows.add(
        new Object[] {
          Byte.MAX_VALUE,
          Short.MAX_VALUE,
          Integer.MAX_VALUE,
          Long.MAX_VALUE,
          Double.MAX_VALUE,
          new BigDecimal(LARGEST_DECIMAL),
          "Zoë 東京 😀 \"\\\n\0",
          new byte[] {0, -1},
          Instant.parse("9999-12-31T23:59:59.999999Z")
        });
    rows.add(
        new Object[] {
          (byte) -127,
          (short) -32767,
          -Integer.MAX_VALUE,
          -Long.MAX_VALUE,
          -1.6e308,
          new BigDecimal("-" + LARGEST_DECIMAL),
          "",
          new byte[0],
          Instant.parse("1583-01-01T00:00:00.000001Z")
        });
    rows.add(
        new Object[] {
          (byte) 0,
          (short) 0,
          0,
          0L,
          Double.MIN_VALUE,
          new BigDecimal("-0.000000000001"),
          "NULL",
          null,
          Instant.parse("1969-12-31T23:59:59.999999Z")
        });
    for (double ratio : new double[] {Double.NaN, Double.POSITIVE_INFINITY, -0.0}) {
      rows.add(
          new Object[] {
            null, null, null, null, ratio, new BigDecimal("0E-12"), null, null, Instant.EPOCH
          });
    }
    return rows;
  }

  private static Object forVoltDb(Object value) {
    return value instanceof Instant time
        ? new TimestampType(time.getEpochSecond() * 1_000_000 + time.getNano() / 1000)
        : value;
  }

  @Test
  void allOfUnicodeArrivesInRowsOfHalfAMegabyte() {
    site.createStream("unicode", ", plane VARCHAR(1048576 BYTES)");
    Map<Long, String> sent = new HashMap<>();
    for (int first = 0; first <= Character.MAX_CODE_POINT; first += 1 << 17) {
      int[] points =
          IntStream.range(first, first + (1 << 17))
              .filter(
                  point ->
                      Character.isValidCodePoint(point)
                          && Character.getType(point) != Character.SURROGATE)
              .toArray();
      sent.put((long) first, new String(points, 0, points.length));
      volt.call("UNICODE.insert", first, sent.get((long) first));
    }

    assertThat(
            site.rows("unicode", sent.size()).stream()
                .map(row -> sent.get((Long) row.get("id")).equals(row.get("plane"))))
        .containsOnly(true);
  }

  @Test
  void geographyArrivesAsWellKnownText() {
    String point = "POINT (-71.060000000001 42.36)";
    String polygon =
        "POLYGON ((0.0 0.0, 9.5 0.0, 9.5 9.5, 0.0 0.0), (5.0 1.0, 8.0 4.0, 8.0 1.0, 5.0 1.0))";
    site.createStream("places", ", spot GEOGRAPHY_POINT, area GEOGRAPHY");

    volt.call(
        "PLACES.insert", 1, GeographyPointValue.fromWKT(point), GeographyValue.fromWKT(polygon));
    volt.call("PLACES.insert", 2, null, null);

    assertThat(site.rows("places", 2))
        .extracting("id", "spot", "area")
        .containsExactlyInAnyOrder(tuple(1L, point, polygon), tuple(2L, null, null));
  }

  @ParameterizedTest
  @ValueSource(strings = {"partitioned", "replicated"})
  void aTableExportsItsInsertsUpdatesAndDeletesOnce(String table) {
    volt.ddl(
        "CREATE TABLE %s EXPORT TO TARGET lake ON INSERT, UPDATE, DELETE (id BIGINT NOT NULL, balance INTEGER);"
                .formatted(table)
            + (table.equals("partitioned") ? "PARTITION TABLE partitioned ON COLUMN id;" : ""));

    volt.sql("INSERT INTO " + table + " VALUES (1, 10)");
    volt.sql("UPDATE " + table + " SET balance = 20");
    volt.sql("DELETE FROM " + table + " WHERE id = 1");

    assertThat(site.rows(table, 4))
        .extracting("volt_export_sequence_number", OPERATION, "balance")
        .containsExactlyInAnyOrder(
            tuple(1L, (byte) 1, 10),
            tuple(2L, (byte) 3, 10),
            tuple(3L, (byte) 4, 20),
            tuple(4L, (byte) 2, 20));
  }

  @Test
  void migratedRowsLeaveVoltDbForTheLake() {
    volt.ddl(
        "CREATE TABLE aged MIGRATE TO TARGET lake (id BIGINT NOT NULL); PARTITION TABLE aged ON COLUMN id;");
    site.insert("aged", 1, 10);

    volt.sql("MIGRATE FROM aged WHERE NOT MIGRATING AND id <= 6");

    assertThat(site.awaitIds("aged", 6)).isEqualTo(Rows.range(1, 6));
    assertThat(site.rows("aged", 6)).extracting(OPERATION).containsOnly((byte) 5);
    Site.patiently().until(() -> volt.sql("SELECT COUNT(*) FROM aged").asScalarLong() == 4);
  }

  @Test
  void addedAndDroppedColumnsAreFollowedWithoutARestart() {
    site.createStream("altered", ", early INTEGER");

    volt.call("ALTERED.insert", 1, 10);
    volt.ddl("ALTER STREAM altered ADD COLUMN late VARCHAR(8)");
    volt.call("ALTERED.insert", 2, 20, "b");
    volt.ddl("ALTER STREAM altered DROP COLUMN early");
    volt.call("ALTERED.insert", 3, "c");

    assertThat(site.rows("altered", 3))
        .extracting("id", "early", "late")
        .containsExactlyInAnyOrder(tuple(1L, 10, null), tuple(2L, 20, "b"), tuple(3L, null, "c"));
  }

  @Test
  void aRolledBackTransactionLeavesNoRowAndNoGap() throws IOException {
    site.createStream("paid", "");
    volt.ddl(
        "CREATE TABLE once (id BIGINT NOT NULL PRIMARY KEY); PARTITION TABLE once ON COLUMN id;");
    String transaction = "INSERT INTO paid VALUES (%d); INSERT INTO once VALUES (%d);";

    volt.sql(transaction.formatted(1, 1));
    assertThatThrownBy(() -> volt.sql(transaction.formatted(99, 1)))
        .hasMessageContaining("CONSTRAINT VIOLATION");
    site.insert("paid", 2, 20);

    assertThat(site.awaitIds("paid", 20)).isEqualTo(Rows.range(1, 20));
    assertThat(site.status("paid").required("gaps")).isEmpty();
  }

  @Test
  void aStreamThatIsCreatedAgainKeepsItsNewRowsAndRecordsTheRewind() throws IOException {
    site.createStream("again", "");
    site.insert("again", 1, 20);
    site.rows("again", 20);

    site.dropAll();
    site.createStream("again", "");
    site.insert("again", 21, 40);

    assertThat(site.awaitIds("again", 40)).isEqualTo(Rows.range(1, 40));
    assertThat(site.status("again").required("rewinds").findValuesAsText("sequence"))
        .containsExactly("1", "1");
  }

  @ParameterizedTest
  @CsvSource({
    "sinc, 127.0.0.1:1, unknown property sinc",
    "tls.enabled, true, Start VoltDB with --add-opens",
    "sink, nowhere, sink: 'nowhere' is not host:port",
    "token.file, /no/such/file, token.file=/no/such/file: is not a readable file"
  })
  void aDeploymentWithAWrongPropertyIsRejectedByName(
      String property, String value, String problem) {
    ExportTarget wrong = ExportTarget.lake(site.daemon().address()).with(property, value);
    String deployment = VoltCluster.in(directory.resolve("volt")).export(wrong).xml();

    assertThatThrownBy(() -> volt.call("@UpdateApplicationCatalog", null, deployment))
        .hasMessageContaining(problem);
  }
}
