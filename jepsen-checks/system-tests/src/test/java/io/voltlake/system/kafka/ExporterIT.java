package io.voltlake.system.kafka;

import static io.voltlake.system.Site.patiently;
import static io.voltlake.system.kafka.Topics.range;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.cluster.Deployment;
import io.voltlake.check.cluster.ExportTarget;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.table.DeltaTable;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Rows that a real VoltDB's own Kafka exporter sends. */
@ExtendWith(SharedBroker.class)
class ExporterIT {
  private static final String ORDERS =
      "CREATE STREAM orders PARTITION ON COLUMN id EXPORT TO TARGET lake"
          + " (id BIGINT NOT NULL, note VARCHAR(4000), seen TIMESTAMP);\n";
  private static final String KINDS =
      """
      CREATE STREAM kinds PARTITION ON COLUMN id EXPORT TO TARGET lake (
        id BIGINT NOT NULL, tiny TINYINT, small SMALLINT, whole INTEGER, ratio FLOAT, price DECIMAL,
        label VARCHAR(64), raw VARBINARY(8), seen TIMESTAMP, spot GEOGRAPHY_POINT);
      """;
  private static final String SEEN = "2024-02-29 12:30:45.123456";

  @Test
  void storesEveryRowOnceWhileTheDaemonAndTheBrokerAreKilled(Topics topics) throws Exception {
    topics.writeDdl(ORDERS + KINDS);
    topics.daemon.launch();
    try (VoltCluster volt = VoltCluster.in(topics.directory).export(exporter(topics)).start()) {
      volt.ddl(ORDERS + KINDS);
      checkEveryType(topics, volt);

      AtomicBoolean loading = new AtomicBoolean(true);
      CompletableFuture<Long> load = CompletableFuture.supplyAsync(() -> load(volt, loading));
      try {
        for (int kill = 0; kill < 2; kill++) {
          awaitMoreOrders(topics);
          topics.daemon.kill();
          topics.daemon.start();
        }
        awaitMoreOrders(topics);
        topics.broker.kafka.restart();
        awaitMoreOrders(topics);
      } finally {
        loading.set(false);
      }
      topics.awaitIds("orders", range(1, load.get()));
      assertThat(topics.site.count("orders_dead_letters")).isZero();
    }
  }

  /**
   * The exporter cannot send the last row, which is too large, so it sends the rest of that block
   * again and again. Once the target is changed, VoltDB gives the same block to the connector.
   */
  @Test
  void storesOnceTheRowsThatComeByKafkaAndThenByTheDirectRoute(Topics topics) throws Exception {
    topics.writeDdl(ORDERS);
    topics.daemon.launch();
    ExportTarget direct = ExportTarget.lake(topics.daemon.address());
    Deployment before =
        VoltCluster.in(topics.directory)
            .sitesPerHost(1)
            .export(exporter(topics).with("max.request.size", "2000"))
            .export(direct.named("unused"));
    try (VoltCluster volt = before.start()) {
      volt.ddl(ORDERS);
      StringBuilder oneTransaction = new StringBuilder();
      for (int id = 1; id <= 21; id++) {
        String note = id == 21 ? "x".repeat(3000) : "note";
        oneTransaction.append(
            "INSERT INTO orders VALUES (%d, '%s', '%s');".formatted(id, note, SEEN));
      }
      volt.sql(oneTransaction.toString());
      patiently()
          .alias("the exporter's repeats have been read")
          .until(() -> topics.groupOffsets(topics.group, "orders") >= 40);
      topics.awaitIds("orders", range(1, 20));

      volt.call(
          "@UpdateApplicationCatalog",
          null,
          VoltCluster.in(topics.directory).sitesPerHost(1).export(direct).xml());
      topics.awaitIds("orders", range(1, 21));
      assertThat(DeltaTable.rowsOf(topics.lake.resolve("orders")))
          .map(row -> row.get("seen").toString())
          .as("Kafka's copies have milliseconds, and only the new row has microseconds")
          .containsOnly("2024-02-29T12:30:45.123Z", "2024-02-29T12:30:45.123456Z")
          .containsOnlyOnce("2024-02-29T12:30:45.123456Z");
    }
  }

  private static ExportTarget exporter(Topics topics) {
    return ExportTarget.kafka(topics.broker.kafka.bootstrap()).with("topic.prefix", topics.prefix);
  }

  private static void checkEveryType(Topics topics, VoltCluster volt) {
    volt.sql(
        "INSERT INTO kinds VALUES (1, -127, 32767, 3, 1.0E308, -0.000000000001, 'Zoë \"a,b\"\n東京', x'00FF', '"
            + SEEN
            + "', POINTFROMTEXT('POINT(-71.06 42.36)'))");
    volt.sql("INSERT INTO kinds (id) VALUES (2)");
    topics.awaitIds("kinds", range(1, 2));
    Map<Object, Map<String, Object>> rows = new HashMap<>();
    DeltaTable.rowsOf(topics.lake.resolve("kinds")).forEach(row -> rows.put(row.get("id"), row));
    assertThat(rows.get(1L))
        .containsEntry("tiny", (byte) -127)
        .containsEntry("small", (short) 32767)
        .containsEntry("whole", 3)
        .containsEntry("ratio", 1.0e308)
        .containsEntry("price", new BigDecimal("-0.000000000001"))
        .containsEntry("label", "Zoë \"a,b\"\n東京")
        .containsEntry("raw", new byte[] {0, (byte) 0xff})
        .containsEntry("seen", Instant.parse("2024-02-29T12:30:45.123Z"))
        .containsEntry("spot", "POINT (-71.06 42.36)");
    assertThat(
            Stream.of("tiny", "small", "whole", "ratio", "price", "label", "raw", "seen", "spot"))
        .allMatch(column -> rows.get(2L).get(column) == null);
  }

  /** Inserts the ids from 1 up until told to stop, and returns the last. */
  private static long load(VoltCluster volt, AtomicBoolean loading) {
    long id = 0;
    while (loading.get()) {
      volt.call("ORDERS.insert", ++id, "note", SEEN);
    }
    return id;
  }

  private static void awaitMoreOrders(Topics topics) {
    long before = topics.site.count("orders");
    patiently().until(() -> topics.site.count("orders") > before + 100);
  }
}
