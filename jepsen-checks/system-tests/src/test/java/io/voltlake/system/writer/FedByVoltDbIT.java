package io.voltlake.system.writer;

import static io.voltlake.system.Site.patiently;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.cluster.ExportTarget;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.minio.Fault;
import io.voltlake.check.minio.FaultProxy;
import io.voltlake.check.minio.HeldRequest;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.check.minio.Request;
import io.voltlake.system.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * One VoltDB feeds two lakes on MinIO. ORDERS has three daemons and suffers one fault after
 * another. Meanwhile the store of TRADES is down, so that its minute costs no extra time.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FedByVoltDbIT {
  private static final Duration OUTAGE = Duration.ofMinutes(1);
  private static final Map<String, String> BRISK =
      Map.of(
          "s3.timeout",
          "2s",
          "compaction.enabled",
          "true",
          "compaction.min.files",
          "6",
          "checkpoint.interval",
          "10");
  private static final Map<String, AtomicLong> INSERTED =
      Map.of("orders", new AtomicLong(), "trades", new AtomicLong());

  @TempDir static Path directory;
  private static MinioServer minio;
  private static VoltCluster volt;
  private static Site orders;
  private static Site trades;
  private static List<DaemonProcess> daemons;
  private static DaemonProcess lone;
  private static ScheduledExecutorService load;
  private static Future<?> inserting;
  private static Instant downSince;

  @BeforeAll
  static void start() throws IOException {
    minio = MinioServer.start(directory.resolve("minio"));
    orders = new Site(Site.Kind.MINIO, minio, directory);
    trades = new Site(Site.Kind.MINIO, minio, directory);
    daemons = Stream.generate(() -> orders.daemon("3s").set(BRISK)).limit(3).toList();
    lone = trades.daemon("10s").launch();
    String sinks = daemons.stream().map(DaemonProcess::address).collect(Collectors.joining(","));
    volt =
        VoltCluster.in(directory.resolve("volt"))
            .flushInterval(Duration.ofMillis(500))
            .export(ExportTarget.lake(sinks).named("orders"))
            .export(ExportTarget.lake(lone.address()).named("trades"))
            .start();
    for (String stream : INSERTED.keySet()) {
      volt.ddl(
          "CREATE STREAM %s PARTITION ON COLUMN id EXPORT TO TARGET %s (id BIGINT NOT NULL);"
              .formatted(stream, stream));
    }
    load = Executors.newSingleThreadScheduledExecutor();
    inserting =
        load.scheduleWithFixedDelay(FedByVoltDbIT::insertIntoBoth, 0, 10, TimeUnit.MILLISECONDS);

    awaitRowsSoFar(trades, "trades");
    trades.proxy().inject(Request.any(), Fault.down());
    downSince = Instant.now();
    daemons.forEach(DaemonProcess::launch);
  }

  @AfterAll
  static void stop() throws IOException {
    load.shutdownNow();
    volt.close();
    orders.close();
    trades.close();
    minio.close();
  }

  @Test
  @Order(1)
  void threeDaemonsStartedAtOnceMakeOneTable() throws IOException {
    awaitRowsSoFar(orders, "orders");
    daemons.forEach(DaemonProcess::awaitHealthy);
    assertThat(new RawLog(orders.objects("orders")).actions("protocol")).hasSize(1);
    patiently().until(() -> daemons.stream().filter(DaemonProcess::isWriter).count() == 1);
  }

  @Test
  @Order(2)
  void everyRowArrivesOnceAsWritersAreKilledAndPausedInTurn() throws IOException {
    for (int round = 0; round < 2; round++) {
      DaemonProcess killed = writer();
      killed.kill();
      awaitRowsSoFar(orders, "orders");
      DaemonProcess paused = writer();
      paused.process().pause();
      killed.launch();
      awaitRowsSoFar(orders, "orders");
      paused.process().resume();
      awaitRowsSoFar(orders, "orders");
    }
    List<Long> epochs = new RawLog(orders.objects("orders")).epochs();
    assertThat(epochs).isSorted();
    assertThat(Set.copyOf(epochs)).hasSizeGreaterThanOrEqualTo(5);
  }

  static Stream<Arguments> storeFaults() {
    Predicate<Request> conditional = Request::conditional;
    Predicate<Request> write = Request::isWrite;
    return Stream.of(
        Arguments.argumentSet("slow", Request.any(), Fault.latency(Duration.ofMillis(200))),
        Arguments.argumentSet("throttling", Request.oneIn(2), Fault.throttle()),
        Arguments.argumentSet("409", conditional.and(Request.oneIn(2)), Fault.conflict()),
        Arguments.argumentSet("lost replies", write.and(Request.oneIn(3)), Fault.loseReply()),
        Arguments.argumentSet(
            "late writes", write.and(Request.oneIn(3)), Fault.applyLate(Duration.ofMillis(300))));
  }

  @ParameterizedTest
  @MethodSource("storeFaults")
  @Order(3)
  void everyRowArrivesOnceWhileTheStoreMisbehaves(Predicate<Request> condition, Fault fault) {
    AtomicInteger spoiledCommits = new AtomicInteger();
    Predicate<Request> counted =
        condition.and(request -> spoiledCommits.addAndGet(request.isCommit() ? 1 : 0) >= 0);
    try (FaultProxy.Rule rule = orders.proxy().inject(counted, fault)) {
      patiently().until(() -> spoiledCommits.get() >= 3 && rule.hits() >= 5);
      awaitRowsSoFar(orders, "orders");
    }
  }

  @Test
  @Order(4)
  void aCommitAppliedAfterItsTimeOutDoublesNothing() {
    HeldRequest held = orders.proxy().hold(Request::isCommit);
    patiently().until(held::hasArrived);
    awaitRowsSoFar(orders, "orders");
    held.release();
    patiently().until(() -> held.status() == 412);
    awaitRowsSoFar(orders, "orders");
  }

  @Test
  @Order(5)
  void catchesUpByItselfAfterTheStoreWasDownForAMinute() throws Exception {
    patiently().until(() -> Instant.now().isAfter(downSince.plus(OUTAGE)));
    patiently().until(() -> lone.get("/readyz").orElseThrow().body().contains("stuck: trades"));
    assertThat(INSERTED.get("trades").get()).isGreaterThan(trades.ids("trades").size() + 100L);
    trades.proxy().heal();

    assertThat(inserting).isNotDone();
    load.shutdown();
    assertThat(load.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    assertThat(awaitRowsSoFar(trades, "trades")).hasSize(INSERTED.get("trades").intValue());
    assertThat(awaitRowsSoFar(orders, "orders")).hasSize(INSERTED.get("orders").intValue());
    patiently().until(() -> !lone.get("/readyz").orElseThrow().body().contains("stuck"));
  }

  private static void insertIntoBoth() {
    INSERTED.forEach(
        (stream, last) -> {
          volt.call(stream.toUpperCase(Locale.ROOT) + ".insert", last.get() + 1);
          last.incrementAndGet();
        });
  }

  private static DaemonProcess writer() {
    return patiently()
        .until(
            () -> daemons.stream().filter(DaemonProcess::isWriter).toList(),
            found -> found.size() == 1)
        .get(0);
  }

  /** Waits for every row inserted until now, and fails at once on a row that is there twice. */
  private static List<Long> awaitRowsSoFar(Site site, String table) {
    AtomicLong inserted = requireNonNull(INSERTED.get(table));
    long before = inserted.get();
    patiently().until(() -> load.isShutdown() || inserted.get() > before + 10);
    int wanted = inserted.intValue();
    return patiently()
        .pollInterval(Duration.ofMillis(500))
        .until(
            () -> {
              List<Long> ids = site.ids(table);
              assertThat(ids).doesNotHaveDuplicates();
              return ids;
            },
            ids -> ids.size() >= wanted && ids.get(wanted - 1) == wanted);
  }
}
