package io.voltlake.system.files;

import static io.voltlake.system.files.Imports.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.cluster.ExportTarget;
import io.voltlake.check.cluster.Ports;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.minio.FaultProxy;
import io.voltlake.check.minio.HeldRequest;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.check.minio.Request;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.S3Access;
import io.voltlake.sink.text.Ddl;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The files of a real VoltDB's exporter, which is given other options for each test. */
class FileExporterIT {
  private static final String COLUMNS =
      "(ID BIGINT NOT NULL, TINY TINYINT, RATIO FLOAT, PRICE DECIMAL, LABEL VARCHAR(64),"
          + " RAW VARBINARY(8), SEEN TIMESTAMP, SPOT GEOGRAPHY_POINT)";
  private static final String KINDS =
      "CREATE STREAM KINDS PARTITION ON COLUMN ID EXPORT TO TARGET lake " + COLUMNS + ";";
  private static final String LABEL = "Zoë 😀, \"b\"\nback\\slash|";

  @TempDir static Path shared;
  private static VoltCluster volt;
  @TempDir Path folder;
  private Path out;
  private Imports imports;

  @BeforeAll
  static void startVoltDb() {
    volt =
        VoltCluster.in(shared)
            .export(ExportTarget.lake("127.0.0.1:" + Ports.free()))
            .jvmFlags("-D__EXPORT_FILE_ROTATE_PERIOD_UNIT__=SECONDS")
            .start();
  }

  @AfterAll
  static void stopVoltDb() {
    volt.close();
  }

  @BeforeEach
  void prepare() {
    out = folder.resolve("out");
    imports = new Imports(folder, folder.resolve("lake").toString());
  }

  @AfterEach
  void dropStreams() {
    volt.ddl("DROP STREAM KINDS IF EXISTS; DROP TABLE ACCOUNTS IF EXISTS;");
  }

  @Test
  void readsPeriodFoldersByTheirSchemaFilesAcrossAnAlter() throws IOException {
    exportTo(
        files().with("batched", "true").with("with-schema", "true").with("uniquenames", "true"));
    volt.ddl(KINDS);
    insertKinds();
    awaitClosed(out, 2);
    volt.ddl("ALTER STREAM KINDS ADD COLUMN ADDED INTEGER");
    volt.sql("INSERT INTO KINDS (ID, ADDED) VALUES (3, 33)");
    awaitClosed(out, 3);

    assertThat(imports.run(0, out).path("rows").asInt()).isEqualTo(3);

    List<Map<String, Object>> rows = rows("kinds");
    assertKinds(rows);
    assertThat(rows.get(2)).containsEntry("added", 33);
  }

  @Test
  void honoursTheExportersOptions() throws IOException {
    exportTo(
        files()
            .with("type", "tsv")
            .with("timezone", "America/New_York")
            .with("binaryencoding", "base64")
            .with("dateformat", "dd-MMM-yyyy_HH.mm.ss"));
    volt.ddl(KINDS);
    insertKinds();
    awaitClosed(out, 2);
    imports.settings.putAll(
        Map.of(
            "schema.ddl", Files.writeString(folder.resolve("ddl.sql"), KINDS).toString(),
            "export.timezone", "America/New_York",
            "stream.kinds.export.binaryencoding", "base64",
            "export.dateformat", "dd-MMM-yyyy_HH.mm.ss"));

    imports.run(0, out);

    assertKinds(rows("kinds"));
  }

  @ParameterizedTest
  @CsvSource({"Asia/Kolkata, \\u00a6\\0\\\\\\n", "GMT+5:30, ;\"\\0\\n"})
  void takesTheExportersPropertiesWordForWord(String zone, String delimiters) throws IOException {
    exportTo(
        files()
            .with("with-schema", "true")
            .with("timezone", zone)
            .with("delimiters", delimiters)
            .with("skipinternals", "no"));
    volt.ddl(KINDS);
    insertKinds();
    Instant last = Instant.parse("9999-12-31T23:59:59.999Z");
    Instant first = Instant.parse("0001-01-01T00:00:00Z");
    String insert = "INSERT INTO KINDS (ID, SEEN) VALUES (?, ?)";
    volt.call("@AdHoc", insert, 3, last.toEpochMilli() * 1000);
    volt.call("@AdHoc", insert, 4, first.toEpochMilli() * 1000);
    awaitClosed(out, 4);
    imports.settings.putAll(
        Map.of(
            "export.timezone",
            zone,
            "export.delimiters",
            delimiters,
            "export.skipinternals",
            "no"));

    imports.run(0, out);

    List<Map<String, Object>> rows = rows("kinds");
    assertKinds(rows);
    assertThat(rows.subList(2, 4)).extracting(row -> row.get("seen")).containsExactly(last, first);
  }

  @Test
  void refusesSkipinternalsUntilDuplicatesAreAccepted() throws IOException {
    exportTo(
        files()
            .with("skipinternals", "true")
            .with("with-schema", "true")
            .with("delimiters", "|'\\\\\\n"));
    volt.ddl(KINDS);
    insertKinds();
    awaitClosed(out, 2);
    imports.settings.put("export.delimiters", "|'\\&#10;");

    assertThat(imports.run(1, out).path("problems").toString()).contains("skipinternals");
    imports.settings.putAll(Map.of("export.skipinternals", "true", "export.at.least.once", "true"));
    imports.run(0, out);

    assertKinds(rows("kinds"));
  }

  @Test
  void followsAnImplicitStreamAsItsFilesRoll() throws IOException {
    String ddl =
        "CREATE TABLE ACCOUNTS EXPORT TO TARGET lake (ID BIGINT NOT NULL PRIMARY KEY, N INT);";
    exportTo(files().with("with-schema", "true"));
    volt.ddl(ddl);

    try (Child watch = imports.start("--watch", out)) {
      volt.sql("INSERT INTO ACCOUNTS VALUES (1, 1)");
      eventually().until(() -> rows("accounts").size() == 1);
      volt.sql("UPDATE ACCOUNTS SET N = 2");
      volt.sql("DELETE FROM ACCOUNTS WHERE ID = 1");
      volt.sql("INSERT INTO ACCOUNTS VALUES (2, 1)");
      eventually().until(() -> rows("accounts").stream().anyMatch(row -> row.get("id").equals(2L)));
      assertThat(watch.terminate()).isZero();
    }

    List<String> operations = List.of("", "insert", "delete", "update_old", "update_new");
    assertThat(
            rows("accounts").stream()
                .map(row -> operations.get((Byte) row.get("volt_export_operation")))
                .distinct())
        .containsExactlyInAnyOrderElementsOf(
            Ddl.parse(ddl).find("accounts").orElseThrow().triggers());
    assertThat(imports.summary().path("rows").asInt()).isEqualTo(rows("accounts").size());
  }

  /** The direct route's commit is held, so VoltDB gives the same row to the file exporter too. */
  @Test
  void storesOnceARowThatComesByTheDirectRouteAndInAFile() throws IOException {
    try (MinioServer minio = MinioServer.start(folder.resolve("minio"));
        FaultProxy proxy = FaultProxy.start(minio.endpoint());
        DaemonProcess daemon = new DaemonProcess(folder.resolve("daemon.log"), minio.uri("x"))) {
      Supplier<DeltaTable> table =
          () ->
              DeltaTable.open(
                  minio.uri("x/kinds"),
                  S3Access.from(minio.environment())
                      .overriddenBy(minio.endpoint().toString(), MinioServer.REGION));
      daemon.set(proxy.settings()).environment(minio.environment()).start().awaitWriter();
      exportTo(ExportTarget.lake(daemon.address()));
      volt.ddl(KINDS);
      volt.sql("INSERT INTO KINDS (ID) VALUES (1)");
      eventually().until(() -> table.get().count() == 1);

      HeldRequest commit = proxy.hold(Request::isCommit);
      volt.sql(
          "INSERT INTO KINDS (ID, LABEL, SEEN) VALUES (2, 'NULL', '2024-02-29 12:30:45.123456')");
      eventually().until(commit::hasArrived);
      exportTo(files().with("with-schema", "true"));
      volt.sql("INSERT INTO KINDS (ID) VALUES (3)");
      commit.release();
      eventually().until(() -> table.get().count() == 2);
      awaitClosed(out, 2);

      imports.settings.putAll(minio.settings());
      imports.settings.put("lake.uri", minio.uri("x"));
      imports.environment.putAll(minio.environment());
      JsonNode summary = imports.run(0, out);
      exportTo(ExportTarget.lake(daemon.address()));
      volt.sql("INSERT INTO KINDS (ID) VALUES (4)");
      eventually().until(() -> table.get().longs("id").contains(4L));

      assertThat(summary.path("repeats").asInt()).isPositive();
      assertThat(table.get().longs("id")).containsExactly(1L, 2L, 3L, 4L);
      assertThat(table.get().rows())
          .filteredOn(row -> row.get("id").equals(2L))
          .singleElement()
          .satisfies(
              row ->
                  assertThat(row)
                      .containsEntry("label", "NULL")
                      .containsEntry("seen", Instant.parse("2024-02-29T12:30:45.123456Z")));
      assertThat(daemon.isWriter()).isTrue();
    }
  }

  private ExportTarget files() {
    return ExportTarget.file(out, "site-1").with("period", "2");
  }

  private static void exportTo(ExportTarget target) {
    volt.call("@UpdateApplicationCatalog", null, VoltCluster.in(shared).export(target).xml());
  }

  private static void insertKinds() {
    volt.call(
        "@AdHoc",
        "INSERT INTO KINDS VALUES (1, -127, 1.0E-300, -0.000000000001, ?, x'00FF',"
            + " '2024-07-29 12:30:45.123456', POINTFROMTEXT('POINT(-71.06 42.36)'))",
        LABEL);
    volt.sql("INSERT INTO KINDS (ID, LABEL, SEEN) VALUES (2, '', '1800-01-01 00:00:00')");
  }

  private static void assertKinds(List<Map<String, Object>> rows) {
    assertThat(rows.get(0))
        .containsEntry("tiny", (byte) -127)
        .containsEntry("ratio", 1.0E-300)
        .containsEntry("price", new BigDecimal("-0.000000000001"))
        .containsEntry("label", LABEL)
        .containsEntry("raw", new byte[] {0, -1})
        .containsEntry("seen", Instant.parse("2024-07-29T12:30:45.123Z"))
        .containsEntry("spot", "POINT (-71.06 42.36)");
    assertThat(rows.get(1))
        .containsEntry("tiny", null)
        .containsEntry("label", "")
        .containsEntry("raw", null)
        .containsEntry("seen", Instant.parse("1800-01-01T00:00:00Z"));
  }

  private List<Map<String, Object>> rows(String table) {
    return DeltaTable.rowsOf(folder.resolve("lake").resolve(table)).stream()
        .sorted(Comparator.comparing(row -> (Long) row.get("id")))
        .toList();
  }

  /** Waits until closed files hold this many rows, which are told by their last values. */
  private static void awaitClosed(Path out, int rows) {
    Pattern rowEnd = Pattern.compile("(NULL|\\)|33)[\"']?\n");
    eventually()
        .atMost(Duration.ofSeconds(45))
        .untilAsserted(
            () -> {
              try (Stream<Path> tree = Files.walk(out)) {
                List<Path> files = tree.filter(path -> path.toString().endsWith("sv")).toList();
                long found = 0;
                for (Path file : files) {
                  String closed = file.toString().contains("active-") ? "" : Files.readString(file);
                  found += rowEnd.matcher(closed).results().count();
                }
                assertThat(found).as("rows in %s", files).isGreaterThanOrEqualTo(rows);
              }
            });
  }
}
