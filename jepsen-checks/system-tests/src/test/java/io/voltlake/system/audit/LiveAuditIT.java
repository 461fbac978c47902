package io.voltlake.system.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.voltlake.check.audit.Audit;
import io.voltlake.check.audit.AuditReport;
import io.voltlake.check.audit.Fault;
import io.voltlake.check.audit.VoltSource;
import io.voltlake.check.check.Anomaly;
import io.voltlake.check.check.Validity;
import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.cluster.ExportTarget;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.cluster.ServerCertificate;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.table.TableLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * Audits against a real VoltDB, over TLS. Its edition exports two streams, so the tests take turns.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LiveAuditIT {
  private static final Duration PATIENT = Duration.ofMinutes(2);

  @TempDir static Path directory;
  private static DaemonProcess daemon;
  private static VoltCluster volt;
  private static ServerCertificate certificate;

  @BeforeAll
  static void start() throws IOException {
    certificate = ServerCertificate.issue(directory);
    daemon =
        new DaemonProcess(directory.resolve("daemon.log"), directory.resolve("lake").toString())
            .set("compaction.min.files", "4")
            .set("checkpoint.interval", "10")
            .launch();
    volt =
        VoltCluster.in(directory.resolve("volt"))
            .tls(certificate)
            .export(ExportTarget.lake(daemon.address()))
            .start();
    volt.ddl(
        """
        CREATE TABLE accounts EXPORT TO TARGET lake ON INSERT, UPDATE, DELETE (
          bank INTEGER NOT NULL, name VARCHAR(20) NOT NULL, balance DECIMAL, rate FLOAT,
          tiny TINYINT, raw VARBINARY(8), seen TIMESTAMP, spot GEOGRAPHY_POINT, area GEOGRAPHY,
          PRIMARY KEY (bank, name));
        PARTITION TABLE accounts ON COLUMN bank;
        """);
    for (int i = 0; i < 60; i++) {
      volt.call("ACCOUNTS.insert", i % 4, "n'" + i, i, i / 3.0, null, null, null, null, null);
    }
    volt.sql(
        """
        INSERT INTO accounts VALUES (9, 'Zoë 東京', -0.000000000001, 1.0E308, -127, x'00FF',
          '1969-12-31 23:59:59.999999', POINTFROMTEXT('POINT(-71.06 42.36)'),
          POLYGONFROMTEXT('POLYGON((0 0, 1.5 0, 1 1, 0 0))'))""");
    awaitTable("accounts");
  }

  @AfterAll
  static void stop() {
    volt.close();
    daemon.close();
  }

  @Test
  @Order(1)
  void replaysUpdatesKeyChangesAndDeletesThroughTheLauncher() throws Exception {
    volt.sql("UPDATE accounts SET balance = balance + 1 WHERE bank = 1");
    volt.sql("UPDATE accounts SET name = name || 'x' WHERE bank = 2");
    volt.sql("DELETE FROM accounts WHERE bank = 3");
    Path out = directory.resolve("audit.json");
    List<String> arguments = new ArrayList<>(List.of("audit", "--json", "--page-size", "7"));
    arguments.addAll(List.of("--table", table("accounts").toString(), "--volt", volt.address()));
    arguments.addAll(List.of("--source", "ACCOUNTS", "--key", "bank,name", "--wait", "2m"));
    arguments.addAll(List.of("--volt-truststore", certificate.keystore().toString()));
    ProcessBuilder command = Installation.command("voltlake-check", arguments);
    command.environment().put("VOLTLAKE_VOLT_TLS_TRUSTSTORE_PASSWORD", ServerCertificate.PASSWORD);

    int code =
        Child.start("audit", directory.resolve("audit.log"), command.redirectOutput(out.toFile()))
            .awaitExit(Duration.ofMinutes(4));

    String printed = Files.readString(out) + Files.readString(directory.resolve("audit.log"));
    assertThat(code).as(printed).isZero();
    assertThat(printed).contains("\"valid\":true", "\"voltRows\":46", "\"rounded\":0");
  }

  @Test
  @Order(2)
  void raisesNoAlarmWhileRowsKeepChanging() throws Exception {
    AtomicBoolean running = new AtomicBoolean(true);
    CompletableFuture<Void> load =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 0; running.get(); i++) {
                volt.call("ACCOUNTS.upsert", i % 2, "hot" + i % 7, i, 0, 0, null, null, null, null);
                volt.call("ACCOUNTS.delete", i % 2, "hot" + i % 5);
              }
            });
    try {
      for (int round = 0; round < 3; round++) {
        assertValid(auditAccounts(PATIENT));
      }
      assertValid(audit("accounts", "accounts", PATIENT));
    } finally {
      running.set(false);
      load.join();
    }
  }

  @Test
  @Order(3)
  void tellsRowsInFlightFromLostOnes() throws Exception {
    assertValid(auditAccounts(PATIENT));
    daemon.kill();
    volt.sql("INSERT INTO accounts (bank, name) VALUES (5, 'late')");
    volt.sql("UPDATE accounts SET rate = 2 WHERE bank = 9");

    AuditReport stalled = auditAccounts(Duration.ofSeconds(1));
    daemon.launch();

    assertThat(stalled.validity()).as("%s", stalled).isEqualTo(Validity.UNKNOWN);
    assertThat(stalled.figure("inFlight")).isEqualTo(2);
    assertValid(auditAccounts(PATIENT));
  }

  @Test
  @Order(4)
  void catchesEveryDifferenceFromAnExplicitStream() throws Exception {
    volt.ddl(
        """
        CREATE TABLE orders (id BIGINT PRIMARY KEY, item VARCHAR(9), quantity INTEGER);
        CREATE STREAM sales PARTITION ON COLUMN id EXPORT TO TARGET lake
          (id BIGINT NOT NULL, item VARCHAR(9), quantity BIGINT);
        """);
    for (long id : List.of(1L, 2L, 3L, 4L, Long.MAX_VALUE)) {
      volt.call("ORDERS.insert", id, "pen", 1);
      volt.call("SALES.insert", id, "pen", 1);
    }
    awaitTable("sales");
    assertValid(audit("sales", "orders", PATIENT, "id"));
    volt.call("ORDERS.insert", Long.MAX_VALUE - 1, "pen", 1);
    volt.call("SALES.insert", 6, "pen", 1);
    volt.call("SALES.insert", 2, "pen", 1);
    volt.sql("UPDATE orders SET quantity = NULL WHERE id = 3");

    AuditReport report = audit("sales", "orders", PATIENT, "id");

    assertThat(report.toText())
        .contains(
            "lost 1, phantom 1, duplicate 1, corrupt 1, in flight 0",
            "only in volt: id = 9223372036854775806",
            "only in lake: id = 6",
            "repeated key: id = 2",
            "different row: id = 3 differs in quantity");
    assertThat(audit("sales", source("orders", List.of("id"), 3, PATIENT, false)).toText())
        .contains("only in volt: a row", "differs in quantity", "--show-values")
        .doesNotContain("9223372036854775806", "id =");
    assertThatThrownBy(() -> audit("sales", "orders", PATIENT, "item"))
        .hasMessageContaining("item is not a key of orders");
    assertThatThrownBy(() -> audit("sales", "absent", PATIENT, "id"))
        .hasMessageContaining("Cannot read absent");
    volt.ddl("DROP STREAM sales");
  }

  @Test
  @Order(5)
  void acceptsRowsThatMigratedFromAReplicatedTable() throws Exception {
    volt.ddl("CREATE TABLE visits MIGRATE TO TARGET lake (id BIGINT PRIMARY KEY, page VARCHAR(9))");
    LongStream.rangeClosed(1, 6).forEach(id -> volt.call("VISITS.insert", id, "home"));
    volt.sql("MIGRATE FROM visits WHERE id <= 4 AND NOT MIGRATING");
    awaitTable("visits");

    AuditReport report = audit("visits", "visits", PATIENT, "id");

    assertValid(report);
    assertThat(report.figure("rows")).isEqualTo(4);
    volt.ddl("DROP TABLE visits");
  }

  @Test
  @Order(6)
  void shrinksAPageThatIsTooBigForVoltDb() throws Exception {
    volt.ddl("CREATE TABLE wide (id BIGINT PRIMARY KEY, page VARCHAR(1000000 BYTES))");
    LongStream.range(0, 60).forEach(id -> volt.call("WIDE.insert", id, "x".repeat(1_000_000)));
    VoltSource source = source("wide", List.of("id"), 99, PATIENT, true);

    AuditReport report = new Audit(table("visits"), Instant.MIN, line -> {}).against(source);

    assertThat(report.figure("voltRows")).isEqualTo(60);
    volt.ddl("DROP TABLE wide");
  }

  @Test
  @Order(7)
  void comparesATableWithNoKeyAsAMultiset() throws Exception {
    volt.ddl(
        """
        CREATE TABLE clicks (site INTEGER, page VARCHAR(9), weight FLOAT);
        CREATE STREAM clicked EXPORT TO TARGET lake (site INTEGER, page VARCHAR(9), weight FLOAT);
        """);
    for (int i = 0; i < 40; i++) {
      Object[] row = {i % 5 == 0 ? null : i % 2, i % 7 == 0 ? null : "p" + i % 3, 0.5};
      volt.call("CLICKS.insert", row);
      volt.call("CLICKED.insert", row);
    }
    awaitTable("clicked");
    AuditReport equal = audit("clicked", "clicks", PATIENT);
    volt.call("CLICKS.insert", 1, "p1", 0.5);
    volt.call("CLICKS.insert", 1, "p1", 0.5);
    volt.call("CLICKED.insert", 0, "p2", 0.5);

    AuditReport different = audit("clicked", "clicks", PATIENT);

    assertValid(equal);
    assertThat(equal.figure("voltRows")).isEqualTo(40);
    assertThat(different.toText())
        .contains(
            "lost 2, phantom 1, duplicate 0, corrupt 0",
            "only in volt: site, page, weight = 1, 'p1', 0.5, 2 times",
            "only in lake: site, page, weight = 0, 'p2', 0.5");
    volt.ddl("DROP STREAM clicked");
  }

  @Test
  @Order(8)
  void refusesAServerThatItsTrustStoreDoesNotName(@TempDir Path other) throws IOException {
    VoltSource untrusting =
        source("accounts", List.of(), 3, PATIENT, false, ServerCertificate.issue(other));

    assertThatThrownBy(() -> audit("accounts", untrusting))
        .hasMessageContainingAll("Cannot connect to VoltDB", "--volt-truststore");
  }

  @Test
  @Order(9)
  void namesWhatVoltDbRolledBack() throws Exception {
    volt.snapshot();
    volt.sql("INSERT INTO accounts (bank, name) VALUES (9, 'undone')");
    volt.sql("UPDATE accounts SET rate = 3 WHERE bank = 5");
    assertValid(auditAccounts(PATIENT));
    volt.recover();

    AuditReport silent = auditAccounts(PATIENT);
    volt.sql("UPDATE accounts SET rate = 4 WHERE bank = 5");
    AuditReport reused = auditAccounts(PATIENT);

    assertThat(silent.faults()).as("%s", silent).containsExactly(Fault.REWIND, Fault.ROLLED_BACK);
    assertThat(silent.count(Anomaly.PHANTOM)).isEqualTo(2);
    assertThat(reused.faults()).as("%s", reused).containsExactly(Fault.REWIND, Fault.ROLLED_BACK);
    assertThat(reused.examples(Fault.ROLLED_BACK)).singleElement().asString().contains("'undone'");
  }

  private static void assertValid(AuditReport report) {
    assertThat(report.validity()).as("%s", report).isEqualTo(Validity.VALID);
  }

  private static AuditReport auditAccounts(Duration wait) throws Exception {
    return audit("accounts", "accounts", wait, "bank", "name");
  }

  private static AuditReport audit(String stream, String source, Duration wait, String... key)
      throws Exception {
    return audit(stream, source(source, List.of(key), 3, wait, true));
  }

  private static AuditReport audit(String stream, VoltSource source) throws Exception {
    return new Audit(table(stream), Instant.MIN, line -> {}).against(source);
  }

  private static VoltSource source(
      String table, List<String> key, int pageRows, Duration wait, boolean showValues) {
    return source(table, key, pageRows, wait, showValues, certificate);
  }

  private static VoltSource source(
      String table,
      List<String> key,
      int pageRows,
      Duration wait,
      boolean showValues,
      ServerCertificate trusted) {
    Optional<VoltSource.Tls> tls =
        Optional.of(new VoltSource.Tls(trusted.keystore(), ServerCertificate.PASSWORD));
    return new VoltSource(
        volt.address(),
        VoltSource.Login.NONE,
        table,
        key,
        List.of(),
        pageRows,
        wait,
        tls,
        showValues);
  }

  private static void awaitTable(String stream) {
    await().atMost(PATIENT).until(() -> table(stream).find().isPresent());
  }

  private static TableLocation table(String stream) {
    return TableLocation.of(directory.resolve("lake").resolve(stream));
  }
}
