package io.voltlake.system.writer;

import static io.voltlake.system.Feed.deliver;
import static io.voltlake.system.Feed.ids;
import static io.voltlake.system.Feed.refusal;
import static io.voltlake.system.Feed.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Another engine commits to a table while the daemon runs. */
class OtherEnginesIT extends OneDaemon {
  @Test
  void stillKnowsItsRowsAfterAnOptimize(@TempDir Path scratch) throws Exception {
    for (long id = 1; id <= 9; id += 3) {
      deliver(daemon, "MERGED", rows(id, id + 2));
    }
    new OtherEngine(site, "merged").optimize(scratch);

    assertThat(deliver(daemon, "MERGED", rows(2, 12)).stored()).isEqualTo(3);
    assertThat(site.ids("merged")).isEqualTo(ids(1, 12));
    assertNoticed("merged", "INFO", "OPTIMIZE");
  }

  @Test
  void keepsAPropertyThatWasSetBesideIt() throws IOException {
    deliver(daemon, "TUNED", rows(1, 5));
    new OtherEngine(site, "tuned").setProperty("owner", "finance");

    List<Column> note = List.of(new Column("note", ColumnType.VARCHAR));
    deliver(daemon, "TUNED", rows(3, 8, note, (row, id) -> row.column(7).addNull()));
    assertThat(site.ids("tuned")).isEqualTo(ids(1, 8));
    assertThat(site.table("tuned").properties()).containsEntry("owner", "finance");
    assertNoticed("tuned", "INFO", "SET TBLPROPERTIES");
  }

  @Test
  void warnsOfAChangeOfDataAndGoesOn() throws IOException {
    deliver(daemon, "WARNED", rows(1, 5));
    new OtherEngine(site, "warned").deleteAllRows();

    deliver(daemon, "WARNED", rows(6, 8));
    assertThat(site.ids("warned")).isEqualTo(ids(6, 8));
    assertNoticed("warned", "WARN", "DELETE");
  }

  @Test
  void haltsOneTableAtAChangeOfDataUntilAnOperatorAcceptsIt(@TempDir Path scratch)
      throws Exception {
    deliver(daemon, "HALTED", rows(1, 4));
    OtherEngine engine = new OtherEngine(site, "halted");
    engine.optimize(scratch);
    deliver(daemon, "HALTED", rows(5, 5));
    engine.deleteAllRows();

    assertThat(refusal(daemon, "HALTED", rows(6, 8)))
        .hasMessageContainingAll("halted", "DELETE", OtherEngine.NAME, "foreign.changes");
    assertThat(deliver(daemon, "BESIDE", rows(1, 1)).stored()).isEqualTo(1);

    daemon.process().terminate();
    daemon.start().awaitWriter();
    assertThat(refusal(daemon, "HALTED", rows(6, 8))).hasMessageContaining("halted");
    assertThat(site.ids("halted")).isEmpty();

    daemon.process().terminate();
    daemon.set("stream.halted.foreign.changes", "warn").start();
    deliver(daemon, "HALTED", rows(6, 8));
    assertThat(site.ids("halted")).isEqualTo(ids(6, 8));
  }

  @Test
  void refusesATableThatWasUpgradedToALaterProtocol() throws IOException {
    deliver(daemon, "UPGRADED", rows(1, 5));
    new OtherEngine(site, "upgraded").upgradeProtocol();
    List<String> entries = new RawLog(site.objects("upgraded")).entries();

    assertThat(refusal(daemon, "UPGRADED", rows(6, 8))).hasMessageContaining("protocol (3, 7)");
    assertThat(new RawLog(site.objects("upgraded")).entries()).isEqualTo(entries);
    assertThat(site.ids("upgraded")).isEqualTo(ids(1, 5));
  }

  @Test
  void refusesATableWhoseProgressCouldExpire() throws IOException {
    String property = "delta.setTransactionRetentionDuration";
    deliver(daemon, "EXPIRING", rows(1, 5));
    new OtherEngine(site, "expiring").setProperty(property, "interval 1 days");
    assertThat(refusal(daemon, "EXPIRING", rows(6, 8))).hasMessageContaining(property);
  }

  private static void assertNoticed(String table, String level, String operation) {
    assertThat(logged(table))
        .anySatisfy(
            line ->
                assertThat(line).contains(level, operation, OtherEngine.NAME, OtherEngine.USER));
  }
}
