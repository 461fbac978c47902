package io.voltlake.system.direct;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.cluster.ExportTarget;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.system.Finished;
import io.voltlake.system.Site;
import io.voltlake.system.Voltadmin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the SQL of docs/existing-tables.md on a real VoltDB. The last test crashes that server. */
@Timeout(180)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ExistingTablesIT {
  /** The page's blocks of SQL, in order. */
  private enum Step {
    CREATE,
    ALTER,
    COPY_ASIDE,
    CREATE_AGAIN,
    DROP_COPY
  }

  @TempDir static Path directory;
  private static List<String> blocks;
  private static Site site;
  private static VoltCluster volt;

  @BeforeAll
  static void start() throws IOException {
    blocks =
        Pattern.compile("```sql(.*?)```", Pattern.DOTALL)
            .matcher(
                Files.readString(Installation.home().resolveSibling("docs/existing-tables.md")))
            .results()
            .map(block -> block.group(1).strip())
            .toList();
    assertThat(blocks).hasSameSizeAs(Step.values());
    DaemonProcess daemon = Site.daemonIn(directory, "daemon");
    site = Site.withVolt(directory, daemon, ExportTarget.lake(daemon.address()));
    volt = site.volt();
  }

  @AfterAll
  static void stop() {
    site.close();
  }

  @Test
  @Order(1)
  void creatingTheTableAgainExportsEveryRowAndThenItsChanges() {
    createWithRows("accounts");

    run(Step.COPY_ASIDE, "accounts");
    run(Step.CREATE_AGAIN, "accounts");
    run(Step.DROP_COPY, "accounts");
    volt.call("deposit", 5, 2);

    assertThat(site.awaitIds("accounts", 5)).containsExactly(1L, 2L, 2L, 2L, 3L);
    Finished.checker(
            "audit",
            "--table=" + site.lake().resolve("accounts"),
            "--volt=" + volt.address(),
            "--source=accounts",
            "--key=id")
        .exiting(0);
    volt.ddl("DROP PROCEDURE deposit; DROP TABLE accounts");
  }

  @Test
  @Order(2)
  void alteringAndRestartingKeepsTheRowsAndExportsLaterChanges() throws Exception {
    createWithRows("savings");

    try (Voltadmin admin = new Voltadmin(volt)) {
      admin.pause();
      admin.sqlcmd(sql(Step.ALTER, "savings"));
      assertThatThrownBy(() -> volt.call("deposit", 5, 2)).hasMessageContaining("paused");
      admin.shutdownAndSave();
    }
    volt.recover();
    volt.call("deposit", 5, 2);

    assertThat(volt.sql("SELECT SUM(balance) FROM savings").asScalarLong()).isEqualTo(305);
    assertThat(site.rows("savings", 2))
        .extracting("id", "balance")
        .containsExactlyInAnyOrder(tuple(2L, 100L), tuple(2L, 105L));
    volt.ddl("DROP PROCEDURE deposit");
  }

  @Test
  @Order(3)
  void aWriteAfterTheAlterWithNoRestartCrashesTheServer() {
    createWithRows("loans");
    run(Step.ALTER, "loans");

    assertThatThrownBy(() -> volt.call("deposit", 5, 2)).isInstanceOf(ClusterException.class);

    assertThat(volt.node(0).process().awaitExit(Site.PATIENCE)).isNotZero();
  }

  private static void createWithRows(String table) {
    run(Step.CREATE, table);
    for (int id = 1; id <= 3; id++) {
      volt.sql("INSERT INTO %s VALUES (%d, 100)".formatted(table, id));
    }
  }

  /** One statement at a time, as sqlcmd sends them. */
  private static void run(Step step, String table) {
    Pattern.compile(";").splitAsStream(sql(step, table)).forEach(volt::ddl);
  }

  private static String sql(Step step, String table) {
    return blocks.get(step.ordinal()).replace("accounts", table);
  }
}
