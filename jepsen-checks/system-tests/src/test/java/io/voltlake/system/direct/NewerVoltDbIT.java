package io.voltlake.system.direct;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.system.Finished;
import io.voltlake.system.Site;
import io.voltlake.system.direct.StandInServer.Source;
import io.voltlake.system.direct.StandInServer.Value;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The connector jar with the client jars of VoltDB 13 and 16, a stand-in server and a daemon. */
@Timeout(180)
class NewerVoltDbIT {
  private static final LocalDate LEAP_DAY = LocalDate.of(2024, 2, 29);
  private static final String POLYGON = "POLYGON ((0.0 0.0, 1.0 0.0, 1.0 1.0, 0.0 0.0))";

  /** The advanced engine calls a decoder from a thread of its own. */
  private static final Executor ADVANCED_ENGINE = work -> new Thread(work).start();

  @TempDir static Path directory;
  private static Map<Integer, StandInServer> servers;
  private static DaemonProcess daemon;
  private static Site site;

  @BeforeAll
  static void start() throws IOException {
    site = new Site(directory);
    daemon =
        Site.daemonIn(directory, "daemon").set("stream.people.partition.by", "date:born").launch();
    servers =
        Map.of(
            13, new StandInServer("13.2.2", "com.google_voltpatches", directory),
            16, new StandInServer("16.0.0", "com.google", directory));
    daemon.awaitWriter();
  }

  @AfterAll
  static void stop() {
    daemon.close();
    site.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {13, 16})
  void theBasicEngineGetsAThreadForEachDecoderAndValuesArrive(int version) throws Exception {
    try (Source source = servers.get(version).open(daemon.address(), "KINDS" + version)) {
      Executor executor = source.decoderExecutor();
      List<Value> row =
          List.of(
              new Value("LABEL", "STRING", "Zürich"),
              new Value("PRICE", "DECIMAL", new BigDecimal("-12.25")),
              new Value("SEEN", "TIMESTAMP", 1_000_001L),
              new Value("SPOT", "GEOGRAPHY_POINT", "POINT (8.5 47.25)"),
              new Value("AREA", "GEOGRAPHY", POLYGON));
      source.export(executor, 1, row).get();

      assertThat(
              CompletableFuture.supplyAsync(() -> Thread.currentThread().getName(), executor).get())
          .startsWith("voltlake-KINDS" + version);
    }
    assertThat(site.table("kinds" + version).rows())
        .extracting("label", "price", "seen", "spot", "area")
        .containsExactly(
            tuple(
                "Zürich",
                new BigDecimal("-12.250000000000"),
                Instant.ofEpochSecond(1, 1000),
                "POINT (8.5 47.25)",
                POLYGON));
  }

  @ParameterizedTest
  @ValueSource(ints = {13, 16})
  void theAdvancedEngineGetsItsBlockBackByPausingWhileTheDaemonIsFrozen(int version)
      throws Exception {
    List<Value> row = List.of(new Value("ID", "BIGINT", 7L));
    try (Source source = servers.get(version).open(daemon.address(), "PAUSED" + version)) {
      daemon.process().pause();
      try {
        CompletableFuture<Thread> caller = new CompletableFuture<>();
        Future<?> block =
            source.export(
                work ->
                    ADVANCED_ENGINE.execute(
                        () -> {
                          caller.complete(Thread.currentThread());
                          work.run();
                        }),
                1,
                row);
        Site.patiently()
            .until(() -> List.of(caller.get().getStackTrace()).toString().contains("Handshake"));

        source.pause();

        assertThatThrownBy(block::get).hasMessageContaining("RestartBlockException");
      } finally {
        daemon.process().resume();
      }
      source.resume();
      source.export(ADVANCED_ENGINE, 1, row).get();
    }
    assertThat(site.ids("paused" + version)).containsExactly(7L);
  }

  @Test
  void datesAndBooleansReachTheTableItsViewAndTheAudit() throws Exception {
    LocalDate early = LocalDate.of(1969, 12, 31);
    try (Source source = servers.get(16).open(daemon.address(), "PEOPLE")) {
      source.export(ADVANCED_ENGINE, 1, person(LEAP_DAY, true)).get();
      source.export(ADVANCED_ENGINE, 2, person(early, true)).get();
      source.export(ADVANCED_ENGINE, 3, person(null, null)).get();
      source.export(ADVANCED_ENGINE, 4, person(LEAP_DAY, false)).get();
    }

    assertThat(site.table("people").rows())
        .extracting("born", "born_date", "active")
        .containsExactlyInAnyOrder(
            tuple(LEAP_DAY, LEAP_DAY, true),
            tuple(early, early, true),
            tuple(null, null, null),
            tuple(LEAP_DAY, LEAP_DAY, false));
    Finished.checker("audit", "--table=" + site.lake().resolve("people")).exiting(0);
    String views =
        Finished.voltlake(
                "register",
                "people",
                "--engine=duckdb",
                "--set=lake.uri=" + site.lake(),
                "--set=stream.people.view.key=born")
            .success();
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = duck.createStatement()) {
      // DuckDB's Delta extension is a download. No file was replaced, so the files are the table.
      sql.execute(views.replaceAll("delta_scan\\('(.*?)'\\)", "read_parquet('$1/*/*.parquet')"));
      ResultSet found =
          sql.executeQuery(
              "SELECT typeof(active), active FROM voltdb.people_current WHERE born = DATE '2024-02-29'");
      assertThat(found.next()).isTrue();
      assertThat(found.getString(1) + " " + found.getString(2)).isEqualTo("BOOLEAN false");
      assertThat(found.next()).isFalse();
    }
  }

  @Test
  void aColumnThatBecomesABooleanWaitsForMigrateAndKeepsItsOldValues() throws Exception {
    Value day = new Value("DAY", "DATE", LEAP_DAY);
    try (Source source = servers.get(16).open(daemon.address(), "FLAGS")) {
      source.export(ADVANCED_ENGINE, 1, List.of(day, new Value("UP", "TINYINT", (byte) 1))).get();
      Future<?> waiting =
          source.export(ADVANCED_ENGINE, 2, List.of(day, new Value("UP", "BOOLEAN", true)));
      daemon.process().awaitLine("--column up --type BOOLEAN", Site.PATIENCE);

      Finished.voltlake(
              "migrate", "flags", "--column=up", "--type=BOOLEAN", "--set=lake.uri=" + site.lake())
          .success();
      waiting.get();
    }
    assertThat(site.table("flags").rows())
        .extracting("day", "up_tinyint", "up")
        .containsExactlyInAnyOrder(tuple(LEAP_DAY, (byte) 1, null), tuple(LEAP_DAY, null, true));
  }

  private static List<Value> person(LocalDate born, Boolean active) {
    return List.of(new Value("BORN", "DATE", born), new Value("ACTIVE", "BOOLEAN", active));
  }
}
