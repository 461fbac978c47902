package io.voltlake.system.analyst;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.cluster.ExportTarget;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.system.Finished;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.voltdb.VoltTable;

/** A real VoltDB is killed and recovers from a snapshot, beside a daemon that keeps running. */
class RewindIT {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String DDL =
      """
      CREATE STREAM payments PARTITION ON COLUMN id EXPORT TO TARGET lake (id BIGINT NOT NULL);
      CREATE TABLE paid (id BIGINT NOT NULL PRIMARY KEY);
      PARTITION TABLE paid ON COLUMN id;
      CREATE TABLE accounts EXPORT TO TARGET lake ON INSERT, UPDATE, DELETE (
        region INTEGER NOT NULL, id BIGINT NOT NULL ASSUMEUNIQUE, balance BIGINT,
        PRIMARY KEY (region, id));
      PARTITION TABLE accounts ON COLUMN region;
      """;

  @TempDir Path directory;
  private final Random random = new Random(6);
  private Path lake;
  private VoltCluster volt;
  private long nextId;

  @Test
  void theViewAndTheRetractedLakeBothEqualTheDatabase() throws Exception {
    lake = directory.resolve("the analyst's lake");
    try (DaemonProcess daemon =
            new DaemonProcess(directory.resolve("daemon.log"), lake.toString())
                .set("compaction.min.files", "3")
                .launch();
        VoltCluster cluster =
            VoltCluster.in(directory).export(ExportTarget.lake(daemon.address())).start()) {
      volt = cluster;
      volt.ddl(DDL);
      pay(20);
      changeAccounts(60);
      volt.snapshot();
      pay(30);
      changeAccounts(90);
      awaitExport();
      String views = viewSql();
      assertThat(view(views)).containsExactlyInAnyOrderElementsOf(accounts());

      volt.recover();
      pay(1);
      changeAccounts(25);
      awaitExport();

      assertThat(view(views)).isNotEmpty().containsExactlyInAnyOrderElementsOf(accounts());
      retractPaymentsWithOneQuietPartition();
      retract("accounts", "--yes").exiting(0);
      assertThat(DeltaTable.rowsOf(lake.resolve("accounts_retracted"))).isNotEmpty();
      assertThat(view(views)).containsExactlyInAnyOrderElementsOf(accounts());

      assertThat(status().lines().filter(line -> line.contains("rewind in partition")))
          .isNotEmpty()
          .allMatch(line -> line.endsWith("(settled)"));

      pay(40);
      changeAccounts(40);
      awaitExport();
      audit().exiting(0);
      assertThat(retract("payments", "--volt", volt.address()).exiting(0).out())
          .contains("Nothing to retract");
      assertThat(view(views)).containsExactlyInAnyOrderElementsOf(accounts());
      assertThat(daemon.isWriter()).isTrue();
    }
  }

  private void retractPaymentsWithOneQuietPartition() throws Exception {
    audit().exiting(1);
    assertThat(status()).contains("payments: rewind in partition").doesNotContain("(settled)");
    assertThat(retract("payments", "--yes").exiting(1).out())
        .contains("numbers are reused", "no row has come since the recovery");
    Finished plan = retract("payments", "--volt", volt.address()).exiting(0);
    assertThat(plan.out()).contains("partition 0", "partition 1", "Add --yes to move 30 rows");
    System.out.println(plan.out());
    assertThat(plan.err()).contains("streaming readers will see a delete");
    assertThat(lake.resolve("payments_retracted")).doesNotExist();

    retract("PAYMENTS", "--volt", volt.address(), "--yes").exiting(0);

    assertThat(DeltaTable.open(lake.resolve("payments_retracted")).longs("id"))
        .isEqualTo(LongStream.range(20, 50).boxed().toList());
    audit().exiting(0);
  }

  private void pay(int count) {
    for (int i = 0; i < count; i++, nextId++) {
      volt.call("PAID.insert", nextId);
      volt.call("PAYMENTS.insert", nextId);
    }
  }

  /** Inserts, updates, key changes, deletes, and moves from one partition to another. */
  private void changeAccounts(int count) {
    for (int i = 0; i < count; i++) {
      int id = random.nextInt(15);
      int region = random.nextInt(8);
      long balance = random.nextInt(1_000_000);
      String where = " WHERE id = ?";
      if (volt.call("@AdHoc", "SELECT id FROM accounts" + where, id)[0].getRowCount() == 0) {
        volt.call("ACCOUNTS.insert", region, id, balance);
        continue;
      }
      switch (random.nextInt(4)) {
        case 0 -> volt.call("@AdHoc", "UPDATE accounts SET balance = ?" + where, balance, id);
        case 1 -> volt.call("@AdHoc", "UPDATE accounts SET id = ?" + where, 100 + balance, id);
        case 2 -> volt.call("@AdHoc", "DELETE FROM accounts" + where, id);
        default -> {
          volt.call("@AdHoc", "DELETE FROM accounts" + where, id);
          volt.call("ACCOUNTS.insert", region, id, balance);
        }
      }
    }
  }

  private void awaitExport() {
    volt.call("@Quiesce");
    await()
        .atMost(PATIENCE)
        .until(
            () -> {
              VoltTable statistics = volt.call("@Statistics", "EXPORT", 0)[0];
              long pending = 0;
              while (statistics.advanceRow()) {
                pending += statistics.getLong("TUPLE_PENDING");
              }
              return pending == 0;
            });
  }

  private List<String> accounts() {
    VoltTable table = volt.sql("SELECT region, id, balance FROM accounts");
    List<String> rows = new ArrayList<>();
    while (table.advanceRow()) {
      rows.add(table.getLong(0) + "|" + table.getLong(1) + "|" + table.getLong(2));
    }
    return rows;
  }

  /** The key leaves out the partition column, so that it moves between partitions. */
  private String viewSql() throws Exception {
    return Finished.voltlake(
            "register",
            "accounts",
            "--engine=duckdb",
            "--set=lake.uri=" + lake,
            "--set=stream.accounts.view.key=id")
        .exiting(0)
        .out();
  }

  /** DuckDB's Delta extension needs a download, so a macro reads the files that Kernel lists. */
  private List<String> view(String registration) throws SQLException {
    String files =
        DeltaTable.open(lake.resolve("accounts")).files().stream()
            .map(file -> "location || '/" + file.path() + "'")
            .collect(Collectors.joining(", "));
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = duck.createStatement()) {
      sql.execute("SET autoinstall_known_extensions = false");
      sql.execute("CREATE MACRO delta_scan(location) AS TABLE FROM read_parquet([" + files + "])");
      sql.execute(registration);
      List<String> rows = new ArrayList<>();
      try (ResultSet result = sql.executeQuery("SELECT * FROM voltdb.accounts_current")) {
        while (result.next()) {
          rows.add(result.getLong(1) + "|" + result.getLong(2) + "|" + result.getLong(3));
        }
      }
      return rows;
    }
  }

  private Finished retract(String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of("retract", "--set", "lake.uri=" + lake));
    command.addAll(List.of(arguments));
    return Finished.run(Installation.command("voltlake", command));
  }

  private String status() throws Exception {
    return Finished.voltlake("status", "--set=lake.uri=" + lake).out();
  }

  private Finished audit() throws Exception {
    return Finished.checker(
        "audit",
        "--table=" + lake.resolve("payments"),
        "--volt=" + volt.address(),
        "--source=paid",
        "--key=id");
  }
}
