package io.voltlake.system.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.LiveFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One real run, whose evidence the tests then judge as it is and with faults planted in it. */
class FaultRunIT {
  @TempDir static Path dir;

  private static Path evidence;
  private static Launch run;

  @BeforeAll
  static void run() throws IOException {
    evidence = dir.resolve("run");
    run =
        Launch.of(
            dir,
            "voltlake-check",
            "run",
            "--bank",
            "--set=mirror.deletion.vectors=true",
            "--faults=partition,crash-cluster,kill-sink,pause-sink",
            "--time=20s",
            "--seed=1",
            "--json",
            "--dir=" + evidence);
  }

  @Test
  void theSinkStoresWhatVoltDbDeliveredThroughEveryFault() throws IOException {
    assertThat(run.out()).as(run.err()).isNotEmpty();
    JsonNode verdict = run.json();
    assertThat(verdict.at("/sink/valid").toString()).as(run.toString()).isEqualTo("true");
    assertThat(verdict.get("cycles").fieldNames())
        .toIterable()
        .containsOnly("partition", "crash-cluster", "kill-sink", "pause-sink");
    assertThat(verdict.findValues("in the lake"))
        .hasSize(2)
        .allSatisfy(rows -> assertThat(rows.asLong()).isPositive());
    assertThat(run.leftBehind()).isEmpty();
  }

  @Test
  void everyCutBalancesAndPositionsWithoutTheBarrierDoNot() throws IOException {
    JsonNode cuts = run.json().at("/streams/voltlake_cuts");

    assertThat(cuts.get("wrong").asLong()).as(run.out()).isZero();
    assertThat(cuts.get("whole").asLong()).isPositive();
    assertThat(cuts.get("of them wrong").asLong()).as(run.out()).isPositive();
  }

  @Test
  void theMirrorHealsItselfAndPassesAnAudit() throws IOException {
    Launch audit =
        Launch.of(dir, "voltlake-check", "audit", "--table=" + evidence + "/lake/accounts_mirror");

    assertThat(run.json().at("/streams/accounts_mirror/syncs").asLong()).isGreaterThan(1);
    assertThat(run.json().at("/streams/accounts_mirror/rows audited under load").asLong())
        .isEqualTo(2000);
    assertThat(audit.out()).as(audit.toString()).startsWith("valid").contains(": 2000 rows");
  }

  @Test
  void whatTheCrashRolledBackIsReportedAsVoltDbs() throws IOException {
    assertThat(run.code()).as(run.toString()).isEqualTo(1);
    assertThat(run.json().findValuesAsText("cause")).contains("VoltDB rolled it back");
    assertThat(evidence.resolve("report.html")).content().contains("VoltDB rolled it back");
  }

  @Test
  void aFileRemovedFromTheTableIsLostByTheSink() throws IOException {
    Path copy = copyOfEvidence();
    Path table = copy.resolve("lake/entries");
    DeltaTable before = DeltaTable.open(table);
    LiveFile file = before.files().get(0);
    Files.writeString(
        table.resolve("_delta_log/%020d.json".formatted(before.version() + 1)),
        "{\"remove\":{\"path\":\"%s\",\"deletionTimestamp\":1,\"dataChange\":true}}\n"
            .formatted(file.path()));

    Launch recheck = Launch.of(dir, "voltlake-check", "run", "--recheck=" + copy, "--json");

    assertThat(recheck.code()).as(recheck.toString()).isEqualTo(1);
    assertThat(recheck.json().at("/sink/valid").toString()).isEqualTo("false");
    assertThat(recheck.json().at("/sink/lost").asLong()).isEqualTo(file.rows().orElseThrow());
    assertThat(recheck.json().at("/anomalies/0/cause").asText()).isEqualTo("the sink lost it");
    assertThat(recheck.json().at("/streams/voltlake_cuts/wrong").asLong()).isPositive();
  }

  @Test
  void aRunThatIsStoppedLeavesNoProcessAndSoNoNamespace() {
    List<String> arguments =
        List.of("run", "--faults=partition", "--dir=" + dir.resolve("stopped"));
    try (Child child =
        Child.start(
            "run", dir.resolve("run.log"), Installation.command("voltlake-check", arguments))) {
      child.await(
          "start VoltDB",
          Launch.LIMIT,
          () -> Files.exists(dir.resolve("stopped/voltdb/node-2/voltdb.log")));
      List<ProcessHandle> started =
          ProcessHandle.of(child.pid()).orElseThrow().descendants().toList();

      child.terminate();

      assertThat(started).hasSizeGreaterThan(8);
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> started.stream().noneMatch(FaultRunIT::runs));
    }
  }

  /** An orphan that nobody has reaped is still listed, but has no command. */
  private static boolean runs(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }

  private static Path copyOfEvidence() throws IOException {
    Path copy = dir.resolve("planted");
    try (Stream<Path> files = Files.walk(evidence)) {
      for (Path file :
          files.filter(path -> !path.startsWith(evidence.resolve("voltdb"))).toList()) {
        Files.copy(file, copy.resolve(evidence.relativize(file)));
      }
    }
    return copy;
  }
}
