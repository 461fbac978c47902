package io.voltlake.system.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.system.Finished;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One daemon, watched in every way: a healthy stream, one with a gap and a rewind, a stuck one. */
class WatchIT {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String ENVIRONMENT = "qa<img src=x>";

  @TempDir static Path dir;
  private static DaemonProcess daemon;
  private static Exports exports;

  @BeforeAll
  static void start() throws IOException {
    daemon = daemon("writer").start().awaitWriter();
    exports = new Exports(daemon.address());
    exports.send("ORDERS", 1, 100, 0);
    exports.send("ORDERS", 91, 100, 0);
    exports.send("TRADES", 1, 10, 0);
    exports.send("TRADES", 16, 30, 10);
    exports.send("TRADES", 21, 22, 20);
    exports.send("WIDENED", 1, 1, 0);
    assertThatThrownBy(() -> exports.send("WIDENED", 2, 2, 1, ColumnType.BIGINT))
        .hasMessageContaining("migrate");
  }

  @AfterAll
  static void stop() {
    daemon.close();
  }

  @Test
  void metricsTellWhatHappenedToEachStream() {
    eventually()
        .untilAsserted(
            () ->
                assertThat(get(daemon, "/metrics").body().lines())
                    .contains(
                        "voltlake_writer 1.0",
                        "voltlake_rows_total{stream=\"orders\"} 100.0",
                        "voltlake_repeats_total{stream=\"orders\"} 10.0",
                        "voltlake_live_files{stream=\"orders\"} 1.0",
                        "voltlake_stuck{stream=\"orders\"} 0.0",
                        "voltlake_gap_rows{stream=\"trades\"} 5.0",
                        "voltlake_rewind_rows{stream=\"trades\"} 10.0",
                        "voltlake_stuck{stream=\"widened\"} 1.0"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "monitoring/grafana-dashboard.json",
        "monitoring/alerts.yml",
        "../docs/operations.md"
      })
  void everyMetricThatAFileNamesExists(String file) throws IOException {
    Pattern metric = Pattern.compile("\\b(?:voltlake|jvm|process)_\\w+");
    Set<String> named = metrics(metric, Files.readString(Installation.home().resolve(file)));

    assertThat(named).isNotEmpty().isSubsetOf(metrics(metric, get(daemon, "/metrics").body()));
  }

  @Test
  void promtoolFindsNoFaultInOurMetrics() throws IOException {
    List<String> ours =
        get(daemon, "/metrics").body().lines().filter(line -> line.contains("voltlake_")).toList();
    Path scraped = Files.write(dir.resolve("metrics"), ours);

    Finished.run(new ProcessBuilder("promtool", "check", "metrics").redirectInput(scraped.toFile()))
        .success();
  }

  @Test
  void onlyTheWriterIsReadyAndItNamesItsStuckStream() {
    assertThat(get(daemon, "/readyz"))
        .isEqualTo(new DaemonProcess.Reply(200, "writer, epoch 1\nstuck: widened\n"));
    assertThat(get(daemon, "/nothing").code()).isEqualTo(404);

    try (DaemonProcess standby = daemon("standby").start()) {
      standby.process().awaitLine("Standby", Duration.ofMinutes(2));
      assertThat(get(standby, "/readyz").code()).isEqualTo(503);
      assertThat(get(standby, "/healthz").code()).isEqualTo(200);
      assertThat(standby.status().orElseThrow().get("role").asText()).isEqualTo("standby");
    }
  }

  @Test
  void statusReadsTheLakeAloneAndListsEachGapAndRewind() throws IOException {
    String lake = "--set=lake.uri=" + dir.resolve("lake");
    Finished text = Finished.voltlake("status", lake);
    JsonNode trades =
        JSON.readTree(Finished.voltlake("status", "--json", "TRADES", lake).success())
            .get("streams");

    assertThat(text.success())
        .containsPattern("(?m)^orders +100 +1 ")
        .contains("trades: gap in partition 0: 5 rows of sequence 11 to 15 never came")
        .containsPattern("trades: rewind in partition 0 at .*: back to sequence 21, over 10 rows");
    assertThat(text.err()).isEmpty();
    assertThat(trades).hasSize(1);
    assertThat(trades.at("/0/gaps"))
        .hasToString("[{\"partition\":0,\"first\":11,\"last\":15,\"rows\":5}]");
    assertThat(trades.at("/0/rewinds/0/sequence").asLong()).isEqualTo(21);
    assertThat(Finished.voltlake("status", "trads", lake))
        .isEqualTo(
            new Finished(
                1, "", "voltlake: trads has no table in this lake; the nearest is trades\n"));
  }

  @Test
  void tablesCarryTheirEnvironmentAndOwnerAndKeepTheTeamsPattern() throws IOException {
    assertThat(DeltaTable.open(dir.resolve("lake/orders")).properties())
        .containsEntry("voltlake.environment", ENVIRONMENT)
        .containsEntry("voltlake.owner", "payments");
    assertThat(
            Finished.voltlake(
                "run",
                "--set=lake.uri=" + dir,
                "--set=table.name.pattern=[a-z]+",
                "--set=stream.a.table.name=a_1"))
        .returns(2, Finished::code)
        .satisfies(run -> assertThat(run.err()).contains("does not match table.name.pattern"));
  }

  @Test
  void everyLogLineIsJsonAndOursAndNoneIsAboutAHealthyStream() throws IOException {
    List<String> lines = daemon.process().output().lines().toList();

    assertThat(lines).isNotEmpty().filteredOn(line -> line.contains("orders")).hasSizeLessThan(2);
    for (String line : lines) {
      assertThat(JSON.readTree(line).get("logger").asText()).startsWith("io.voltlake");
    }
  }

  @Test
  void thePageFollowsTheStreamsInARealBrowser() {
    eventually()
        .until(() -> JSON.readTree(get(daemon, "/history").body()).path("orders").size() > 3);
    try (Browser page = new Browser("http://" + daemon.adminAddress() + "/")) {
      eventually().until(() -> page.text("#role").equals("writer"));
      assertThat(page.of("orders", ".commit path").getDomAttribute("d").split("[ML]", -1))
          .as("the points of a chart that was just opened")
          .hasSizeGreaterThan(4);
      assertThat(page.text("#about")).contains(ENVIRONMENT);
      assertThat(page.of("orders", ".rows").getText()).isEqualTo("100");
      assertThat(page.of("trades", ".gaps").getText()).isEqualTo("1 (5 rows)");
      assertThat(page.of("widened", ".state").getText()).isEqualTo("stuck");
      assertThat(page.of("widened", ".error").getText()).contains("migrate");

      AtomicLong sent = new AtomicLong();
      eventually()
          .untilAsserted(
              () -> {
                exports.send("LIVE", sent.get() + 1, sent.addAndGet(50), 99);
                assertThat(page.of("live", ".state").getText()).isEqualTo("flowing");
                assertThat(page.of("live", ".rate b").getText()).matches("[1-9][\\d,.]*");
                assertThat(page.of("live", ".freshness b").getText()).matches("[\\d.]+ (s|min)");
                assertThat(page.of("live", ".rate path").getDomAttribute("d")).contains("L");
              });
      assertThat(page.complaints()).isEmpty();

      daemon.process().pause();
      try {
        eventually().until(() -> page.text("#role").equals("unreachable"));
      } finally {
        daemon.process().resume();
      }
      eventually().until(() -> page.text("#role").equals("writer"));
    }
  }

  private static DaemonProcess daemon(String name) {
    return new DaemonProcess(dir.resolve(name + ".log"), dir.resolve("lake").toString())
        .set(
            Map.of(
                "environment",
                ENVIRONMENT,
                "owner",
                "payments",
                "log.format",
                "json",
                "writer.lease",
                "10m"));
  }

  private static DaemonProcess.Reply get(DaemonProcess from, String path) {
    return from.get(path).orElseThrow();
  }

  private static Set<String> metrics(Pattern metric, String text) {
    return metric.matcher(text).results().map(match -> match.group()).collect(Collectors.toSet());
  }

  private static ConditionFactory eventually() {
    return await().atMost(Duration.ofMinutes(2)).ignoreExceptions();
  }
}
