package io.voltlake.system.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.ExportTarget;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.kafka.ConnectWorker;
import io.voltlake.system.Bank;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Cuts, and columns from VoltDB's catalog, first with the daemon and then with Kafka Connect. */
@ExtendWith(SharedBroker.class)
class KafkaCutsIT {
  @Test
  void cutsHoldWholeTransfersWithNoDdlFileAndAcrossAnAlter(Topics topics) throws Exception {
    topics.broker.kafka.createTopic(topics.topic("entries"), 3);
    topics.broker.kafka.createTopic(topics.topic("transfers"), 3);
    Path plugins = topics.assemblePlugin();
    ExportTarget exporter =
        ExportTarget.kafka(topics.broker.kafka.bootstrap()).with("topic.prefix", topics.prefix);
    try (ConnectWorker worker =
            ConnectWorker.launch(topics.directory.resolve("worker"), topics.broker.kafka, plugins);
        VoltCluster volt =
            VoltCluster.in(topics.directory.resolve("volt"))
                .flushInterval(Duration.ofSeconds(1))
                .export(exporter)
                .start()) {
      Bank bank = new Bank(volt, topics.lake);
      topics.daemon.set("schema.ddl", "").set("volt.servers", volt.address());
      topics.daemon.set("cut.interval", "500ms").start();
      bank.whileTransferring(() -> awaitCuts(bank));
      bank.awaitCut();
      topics.daemon.close();

      // Nobody reads Kafka or watches the catalog while the stream is altered.
      bank.transfer(10);
      volt.ddl("ALTER STREAM entries ADD COLUMN fee BIGINT DEFAULT 3");
      bank.transfer(5);
      try (Child cuts = publishCuts(topics, volt)) {
        configure(topics, worker.awaitReady(), volt);
        assertThat(bank.awaitCut()).as(cuts.output()).allMatch(row -> (Boolean) row.get("whole"));
        assertThat(topics.site.table("entries").rows().stream().map(row -> row.get("fee")))
            .filteredOn(Objects::nonNull)
            .hasSize(10);
        bank.whileTransferring(() -> awaitCuts(bank));
        bank.awaitCut();
      }

      List<Long> transfers = bank.checkWholeCuts();
      assertThat(transfers).isSorted();
      assertThat(bank.cuts().values()).allMatch(cut -> (Boolean) cut.get(0).get("whole"));
      assertThat(transfers.stream().distinct()).hasSizeGreaterThan(4);
      assertThat(transfers).last().isEqualTo(bank.transfersInVoltDb());
      assertThat(topics.site.count("entries_dead_letters")).isZero();
    }
  }

  private static void awaitCuts(Bank bank) {
    bank.awaitCut();
    bank.awaitCut();
  }

  private static Child publishCuts(Topics topics, VoltCluster volt) {
    List<String> arguments =
        List.of(
            "cuts",
            "--set=lake.uri=" + topics.lake,
            "--set=volt.servers=" + volt.address(),
            "--set=kafka.bootstrap.servers=" + topics.broker.kafka.bootstrap(),
            "--set=kafka.topic.prefix=" + topics.prefix,
            "--set=admin.listen=127.0.0.1:0",
            "--set=cut.interval=500ms");
    return Child.start(
        "cuts", topics.directory.resolve("cuts.log"), Installation.command("voltlake", arguments));
  }

  private static void configure(Topics topics, ConnectWorker worker, VoltCluster volt)
      throws IOException {
    Map<String, String> configuration = topics.connectConfiguration(1, "100ms");
    configuration.remove("voltlake.schema.ddl");
    configuration.put("voltlake.volt.servers", volt.address());
    assertThat(worker.put("/connectors/cuts/config", configuration).code()).isEqualTo(201);
  }
}
