package io.voltlake.system.cuts;

import static io.voltlake.system.Site.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.cluster.ExportTarget;
import io.voltlake.check.cluster.Ports;
import io.voltlake.check.cluster.ServerCertificate;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.cluster.VoltNode;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.system.Bank;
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
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * One database of three nodes, with replicas, users and TLS, and the direct route. The tests are in
 * order, because the later ones damage the lake.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CutsIT {
  @TempDir static Path directory;
  private static Path lake;
  private static Map<String, String> login;
  private static DaemonProcess daemon;
  private static VoltCluster volt;
  private static Bank bank;

  @BeforeAll
  static void start() throws IOException {
    ServerCertificate certificate = ServerCertificate.issue(directory);
    lake = directory.resolve("lake");
    daemon = Site.daemonIn(directory, "daemon");
    volt =
        VoltCluster.in(directory.resolve("volt"))
            .nodes(3)
            .flushInterval(Duration.ofSeconds(1))
            .user("lake", "lake-secret", "administrator")
            .user("weak", "lake-secret", "user")
            .tls(certificate)
            .export(ExportTarget.lake(daemon.address()))
            .start();
    login =
        Map.of(
            "volt.servers",
            volt.nodes().stream().map(VoltNode::address).collect(Collectors.joining(",")),
            "volt.user",
            "lake",
            "volt.password",
            "lake-secret",
            "volt.tls.truststore",
            certificate.pem().toString());
    daemon.set(login).set("cut.interval", "500ms").set("admin.behind.after", "2s").launch();
    bank = new Bank(volt, lake);
    daemon.awaitWriter();
  }

  @AfterAll
  static void stop() {
    System.out.println(daemon.process().output());
    daemon.close();
    volt.close();
  }

  @Test
  @Order(1)
  void everyCutHoldsWholeTransfersWhileANodeDiesAndRejoins() throws Exception {
    assertThat(bank.awaitCut()).allMatch(row -> row.get("last_sequence_number").equals(0L));
    bank.whileTransferring(
        () -> {
          awaitCuts(4);
          volt.node(0).kill();
          awaitCuts(2);
          volt.rejoin(volt.node(0));
          awaitCuts(2);
        });
    List<Map<String, Object>> last = bank.awaitCut();

    List<Long> transfers = bank.checkWholeCuts();
    assertThat(transfers).isSorted();
    assertThat(bank.cuts().values()).allMatch(cut -> (Boolean) cut.get(0).get("whole"));
    assertThat(transfers.stream().distinct()).hasSizeGreaterThan(6);
    assertThat(transfers).last().isEqualTo(bank.transfersInVoltDb());
    assertThat(last.get(0).get("database_started"))
        .isEqualTo(bank.cuts().get(bank.cuts().firstKey()).get(0).get("database_started"));
    assertThat(last)
        .filteredOn(row -> row.get("stream").equals("transfers"))
        .extracting(row -> row.get("volt_partition_id"))
        .containsExactly(16383L);
    assertThat(voltlake("wait", "--through=" + Instant.now()).success())
        .contains("Complete through");
  }

  @Test
  @Order(2)
  void validateNamesWhatIsMissing() throws IOException {
    assertThat(voltlake("validate", "--set=volt.user=weak").exiting(1).err())
        .contains("the ADMIN permission");
    assertThat(voltlake("validate", "--set=volt.password=wrong").exiting(1).err())
        .contains("volt.password");
    Path stranger = ServerCertificate.issue(directory.resolve("stranger")).pem();
    assertThat(voltlake("validate", "--set=volt.tls.truststore=" + stranger).exiting(1).err())
        .contains("volt.tls.truststore");
  }

  @Test
  @Order(3)
  void aRecoveryIsARewindBeforeAnyRowFollows() throws Exception {
    volt.snapshot();
    long kept = bank.transfersInVoltDb();
    bank.transfer(20);
    Object started = bank.awaitCut().get(0).get("database_started");
    volt.recover();

    List<Map<String, Object>> cut = bank.awaitCut();

    assertThat(cut).allMatch(row -> !(Boolean) row.get("whole"));
    assertThat(cut.get(0).get("database_started")).isNotEqualTo(started);
    assertThat(sum(cut, "rolled_back_rows")).isEqualTo(60);
    assertThat(stream(lakeStatus(), "transfers").at("/rewinds/0/rows").asLong()).isEqualTo(20);
    bank.transfer(7);
    bank.awaitCut();
    assertThat(settled()).containsExactly(0L, 2 * (kept + 7), kept + 7, kept + 7);

    voltlake("retract", "entries", "--yes").success();
    voltlake("retract", "transfers", "--yes").success();
    assertThat(bank.awaitCut()).allMatch(row -> (Boolean) row.get("whole"));
  }

  @Test
  @Order(4)
  void aBacklogHoldsCutsBackAndRowsLostAtTheEndAreAGap() throws Exception {
    String connectorPort = daemon.address();
    Instant complete = Instant.now();
    bank.awaitCut();
    daemon.close();
    daemon.set("listen", "127.0.0.1:" + Ports.free()).start().awaitWriter();
    bank.transfer(5);

    patiently()
        .untilAsserted(
            () -> {
              JsonNode entries = stream(status(), "entries");
              assertThat(entries.path("state").asText()).isEqualTo("behind");
              assertThat(entries.path("backlogRows").asLong()).isEqualTo(10);
              assertThat(status().at("/nextCut/heldBy/entries").asText()).contains("export queue");
            });

    // A daemon of another lake takes the rows, so this lake never gets them.
    Path elsewhere = Files.createDirectories(directory.resolve("elsewhere"));
    try (DaemonProcess other = Site.daemonIn(elsewhere, "daemon").set("listen", connectorPort)) {
      other.launch();
      assertThat(sum(bank.awaitCut(), "missing_rows")).isEqualTo(15);
    }
    assertThat(stream(lakeStatus(), "transfers").at("/gaps/0/rows").asLong()).isEqualTo(5);
    assertThat(daemon.get("/metrics").orElseThrow().body())
        .contains("voltlake_gap_rows{stream=\"transfers\"} 5.0", "voltlake_cut_whole 0.0");
    assertThat(voltlake("wait", "--through=" + Instant.now()).exiting(1).err()).contains("missing");
    voltlake("wait", "--through=" + complete).success();
  }

  private static void awaitCuts(int count) {
    for (int i = 0; i < count; i++) {
      bank.awaitCut();
    }
  }

  /** The balance, and the rows of each view. DuckDB reads the files that Kernel lists. */
  private static List<Long> settled() throws SQLException {
    String registration = voltlake("register", "--engine=duckdb").success();
    for (String table : List.of("voltlake_cuts", "entries", "transfers")) {
      String files =
          DeltaTable.open(lake.resolve(table)).files().stream()
              .map(file -> "'" + lake.resolve(table).resolve(file.path()) + "'")
              .collect(Collectors.joining(", "));
      registration =
          registration.replace(
              "delta_scan('" + lake.resolve(table) + "')", "read_parquet([" + files + "])");
    }
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = duck.createStatement()) {
      sql.execute("SET autoinstall_known_extensions = false");
      sql.execute(registration);
      try (ResultSet result =
          sql.executeQuery(
              """
              SELECT sum(amount), count(*), (SELECT count(*) FROM voltdb.transfers_settled),
                (SELECT count(*) FROM voltdb.transfers_current)
              FROM voltdb.entries_settled""")) {
        result.next();
        return List.of(result.getLong(1), result.getLong(2), result.getLong(3), result.getLong(4));
      }
    }
  }

  private static long sum(List<Map<String, Object>> cut, String column) {
    return cut.stream().mapToLong(row -> (Long) row.get(column)).sum();
  }

  private static JsonNode status() {
    return daemon.status().orElseThrow();
  }

  private static JsonNode lakeStatus() throws IOException {
    return new ObjectMapper().readTree(voltlake("status", "--json").success());
  }

  private static JsonNode stream(JsonNode status, String name) {
    return status
        .path("streams")
        .valueStream()
        .filter(stream -> stream.path("stream").asText().equals(name))
        .findAny()
        .orElse(status.path("none"));
  }

  /** Runs a command with the daemon's lake and login, unless its own arguments replace a part. */
  private static Finished voltlake(String... arguments) {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add("--set=lake.uri=" + lake);
    login.forEach(
        (key, value) -> {
          if (command.stream().noneMatch(given -> given.startsWith("--set=" + key + "="))) {
            command.add("--set=" + key + "=" + value);
          }
        });
    return Finished.voltlake(command.toArray(String[]::new));
  }
}
