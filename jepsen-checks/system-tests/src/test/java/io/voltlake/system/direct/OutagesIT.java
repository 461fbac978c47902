package io.voltlake.system.direct;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.cluster.ExportTarget;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.system.Site;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real VoltDB, with a token and mutual TLS, whose daemons and own process come and go. */
class OutagesIT {
  private static final int KILLS = 8;
  private static final String WAITS = " waits in VoltDB's export buffers";

  @TempDir static Path directory;
  private static Site site;
  private static DaemonProcess daemon;
  private static DaemonProcess standby;
  private static VoltCluster volt;

  @BeforeAll
  static void start() throws Exception {
    Certificates certificates = new Certificates(directory).issue("daemon").issue("connector");
    String token = Files.writeString(directory.resolve("token"), "shared-secret\n").toString();
    daemon = Site.daemonIn(directory, "daemon");
    standby = Site.daemonIn(directory, "standby");
    for (DaemonProcess each : List.of(daemon, standby)) {
      each.set("token.file", token).set(certificates.settings("daemon", "connector"));
    }
    ExportTarget target =
        ExportTarget.lake(standby.address() + "," + daemon.address()).with("token.file", token);
    for (Map.Entry<String, String> tls : certificates.settings("connector", "daemon").entrySet()) {
      target = target.with(tls.getKey(), tls.getValue());
    }
    site =
        Site.withVolt(
            directory,
            daemon,
            target,
            "--add-opens=java.base/sun.net.www.protocol.http=ALL-UNNAMED");
    volt = site.volt();
  }

  @BeforeEach
  void restore() {
    standby.kill();
    if (!daemon.isAlive()) {
      daemon.launch();
    }
    if (!volt.node(0).isAlive()) {
      volt.recover();
    }
    site.dropAll();
    daemon.awaitWriter();
  }

  @AfterAll
  static void stop() {
    standby.close();
    site.close();
  }

  @Test
  void everyConfirmedRowArrivesOnceThroughManyKillsAndDdl() throws Exception {
    site.createStream("killed", "");
    Load load = new Load(volt, "killed");

    for (int kill = 0; kill < KILLS; kill++) {
      awaitFiles("killed", kill % 2 == 0 ? ".parquet" : ".json");
      daemon.kill();
      daemon.launch();
      volt.ddl(kill % 2 == 0 ? "CREATE TABLE unrelated (id BIGINT)" : "DROP TABLE unrelated");
      daemon.awaitWriter();
    }

    int last = load.stop();
    assertThat(site.awaitIds("killed", last)).isEqualTo(Rows.range(1, last));
    JsonNode status = site.status("killed");
    assertThat(status.required("gaps")).isEmpty();
    assertThat(status.required("rewinds")).isEmpty();
  }

  @Test
  void sigtermUnderLoadLeavesNoCommitHalfDone() throws Exception {
    daemon.kill();
    // Without merges, a data file that is not live can only be half of a commit.
    daemon.set("compaction.enabled", "false").launch().set("compaction.enabled", "true");
    site.createStream("stopped", "");
    daemon.awaitWriter();
    Load load = new Load(volt, "stopped");
    awaitFiles("stopped", ".parquet");

    assertThat(daemon.process().terminate()).isIn(0, 143);

    int last = load.stop();
    DeltaTable table = DeltaTable.open(site.lake().resolve("stopped"));
    assertThat(table.files()).hasSize(count("stopped", ".parquet"));
    volt.call("@Quiesce");
    Site.patiently()
        .untilAsserted(
            () ->
                assertThat(site.pending("stopped"))
                    .as("all that was committed was acknowledged")
                    .isEqualTo(last - table.count()));
    daemon.launch();
    assertThat(site.awaitIds("stopped", last)).isEqualTo(Rows.range(1, last));
  }

  @Test
  void theConnectorLeavesAFrozenWriterForItsSuccessor() throws Exception {
    site.createStream("frozen", "");
    standby.start();
    Load load = new Load(volt, "frozen");
    awaitFiles("frozen", ".parquet");

    daemon.process().pause();
    standby.awaitWriter();
    int last = load.stop();

    try {
      assertThat(site.awaitIds("frozen", last)).isEqualTo(Rows.range(1, last));
    } finally {
      daemon.process().resume();
    }
    standby.kill();
    site.insert("frozen", last + 1, last + 20);
    assertThat(site.awaitIds("frozen", last + 20)).isEqualTo(Rows.range(1, last + 20));
  }

  @Test
  void recoveryFromASnapshotKeepsRowsThatReuseSequenceNumbersAndRecordsTheRewind()
      throws IOException {
    site.createStream("recovered", "");
    site.insert("recovered", 1, 20);
    volt.snapshot();
    site.insert("recovered", 21, 40);
    site.rows("recovered", 40);

    volt.recover();
    site.insert("recovered", 41, 60);

    assertThat(site.awaitIds("recovered", 60)).isEqualTo(Rows.range(1, 60));
    assertThat(
            site.rows("recovered", 60).stream()
                .map(
                    row ->
                        List.of(
                            row.get("volt_partition_id"), row.get("volt_export_sequence_number")))
                .distinct())
        .hasSizeLessThan(60);
    assertThat(sum(site.status("recovered").required("rewinds"))).isEqualTo(20);
  }

  @Test
  void rowsThatWentElsewhereAreRecordedAsAGap() throws IOException {
    site.createStream("holed", "");
    site.insert("holed", 1, 20);
    site.rows("holed", 20);
    daemon.process().terminate();

    Path elsewhere = directory.resolve("elsewhere/lake");
    standby.set("lake.uri", elsewhere.toString()).launch().set("lake.uri", site.lake().toString());
    site.insert("holed", 21, 27);
    site.withLakeIn(elsewhere.getParent()).rows("holed", 7);
    standby.kill();
    daemon.launch();
    site.insert("holed", 28, 50);

    assertThat(site.awaitIds("holed", 43)).doesNotContainAnyElementsOf(Rows.range(21, 27));
    assertThat(sum(site.status("holed").required("gaps"))).isEqualTo(7);
  }

  @Test
  void withNoDaemonVoltDbCarriesOnSaysSoOnceAndShutsDown()
      throws IOException, InterruptedException {
    site.createStream("waiting", "");
    daemon.kill();

    site.insert("waiting", 1, 20);
    volt.node(0).process().awaitLine("WAITING" + WAITS, Site.PATIENCE);
    await()
        .during(Duration.ofSeconds(3))
        .atMost(Site.PATIENCE)
        .until(
            () ->
                volt.output().lines().filter(line -> line.contains("WAITING" + WAITS)).count()
                    == 1);
    assertThat(volt.output()).contains(daemon.address() + ": Connection refused");
    volt.ddl("CREATE TABLE meanwhile (id BIGINT)");
    site.insert("waiting", 21, 40);
    daemon.launch();
    assertThat(site.awaitIds("waiting", 40)).isEqualTo(Rows.range(1, 40));
    assertThat(volt.output())
        .contains("WAITING flows again")
        .doesNotContain("shared-secret", Certificates.PASSWORD);

    daemon.process().pause();
    site.insert("waiting", 41, 60);
    volt.call("@Quiesce");
    volt.ddl("DROP TABLE meanwhile");
    volt.client().callProcedure(response -> {}, "@Shutdown");
    assertThat(volt.node(0).process().awaitExit(Site.PATIENCE)).isZero();
    daemon.kill();
  }

  private static long sum(JsonNode findings) {
    return findings.findValues("rows").stream().mapToLong(JsonNode::asLong).sum();
  }

  /**
   * Returns just after a new file appears: a data file before its commit, or a log entry before its
   * answer.
   */
  private static void awaitFiles(String stream, String suffix) {
    int before = count(stream, suffix);
    Site.patiently()
        .pollInterval(Duration.ofMillis(5))
        .until(() -> count(stream, suffix) > before + 1);
  }

  private static int count(String stream, String suffix) {
    return count(site.lake().resolve(stream).toFile(), suffix);
  }

  /** Unlike Files.walk, this does not mind files that vanish. */
  private static int count(File file, String suffix) {
    File[] children = file.listFiles();
    if (children != null) {
      return Arrays.stream(children).mapToInt(child -> count(child, suffix)).sum();
    }
    return file.getName().endsWith(suffix)
            && !file.getParent().endsWith("_delta_log") == suffix.equals(".parquet")
        ? 1
        : 0;
  }
}
