package io.voltlake.system.install;

import static io.voltlake.system.Site.patiently;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.ExportTarget;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.cluster.Ports;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.system.Finished;
import io.voltlake.system.Site;
import io.voltlake.system.Voltadmin;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/tutorial.md from top to bottom. Only the ports and two intervals are the test's. */
class TutorialIT {
  private final Deque<MatchResult> blocks = new ArrayDeque<>();
  @TempDir Path directory;

  @Test
  @Timeout(180)
  void leadsFromADatabaseWithRowsToAMirrorThatIsQueriedAndAudited() throws Exception {
    Pattern.compile("```(\\w+)\n(.*?)```", Pattern.DOTALL)
        .matcher(Files.readString(Installation.home().resolveSibling("docs/tutorial.md")))
        .results()
        .forEach(blocks::add);
    String listen = "127.0.0.1:" + Ports.free();
    String database = next("sql");

    try (VoltCluster volt = startVolt(next("xml"), listen)) {
      sqlcmd(volt, database);
      turnExportOn(volt, next("sh"));
      Files.writeString(
          directory.resolve("voltlake.properties"),
          next("properties").replace("localhost:21212", volt.address())
              + "listen=%s\nadmin.listen=127.0.0.1:%d\n".formatted(listen, Ports.free())
              + "cut.interval=500ms\nmirror.interval=500ms\n");
      assertShows(run(next("sh")), next("text"));

      try (Child daemon =
          Child.start("the daemon", directory.resolve("daemon.log"), shell("exec " + next("sh")))) {
        String status = next("sh");
        String inStep = next("text");
        daemon.await(
            "load the mirror",
            Site.PATIENCE,
            () -> Files.exists(directory.resolve("lake/accounts_mirror/_delta_log")));
        patiently().untilAsserted(() -> assertShows(run(status), inStep));

        sqlcmd(volt, next("sql"));
        assertShows(run(next("sh")), next("text"));

        run(next("sh"));
        String query = next("sql");
        String rows = next("text").replaceAll(" +", " ");
        patiently().untilAsserted(() -> assertThat(duckDb(query)).isEqualTo(rows));

        assertShows(run(next("sh").replace("localhost:21212", volt.address())), next("text"));
      }
    }
    assertThat(blocks).as("blocks of the page that were not run").isEmpty();
  }

  private String next(String language) {
    MatchResult block = blocks.remove();
    assertThat(block.group(1)).as(block.group()).isEqualTo(language);
    return block.group(2);
  }

  private VoltCluster startVolt(String deployment, String listen) {
    ExportTarget target =
        ExportTarget.custom(
                find("exportconnectorclass=\"(.*?)\"", deployment), Installation.connectorJar())
            .named(find("target=\"(.*?)\"", deployment))
            .with(find("property name=\"(.*?)\"", deployment), listen);
    return VoltCluster.in(directory.resolve("volt"))
        .flushInterval(Duration.ofMillis(Long.parseLong(find("interval=\"(\\d+)\"", deployment))))
        .export(target)
        .start();
  }

  private static void turnExportOn(VoltCluster volt, String commands) throws Exception {
    assertThat(commands)
        .startsWith("voltadmin pause --wait\n")
        .endsWith("voltadmin shutdown --save\n");
    try (Voltadmin admin = new Voltadmin(volt)) {
      admin.pause();
      admin.sqlcmd(find("echo '(.*)' \\| sqlcmd --port=21211", commands));
      admin.shutdownAndSave();
    }
    volt.recover();
  }

  private static void sqlcmd(VoltCluster volt, String statements) {
    statements.lines().forEach(volt::ddl);
  }

  private String run(String commands) {
    String out = Finished.run(shell(commands)).success();
    System.out.println("$ " + commands + out);
    return out;
  }

  private ProcessBuilder shell(String commands) {
    ProcessBuilder shell =
        Installation.command("voltlake", List.of())
            .command("sh", "-ec", commands)
            .directory(directory.toFile());
    shell
        .environment()
        .put(
            "PATH",
            Installation.home().resolve("bin") + File.pathSeparator + System.getenv("PATH"));
    return shell;
  }

  /** Each expected line is a whole line of the output. An ellipsis stands for any text. */
  private static void assertShows(String output, String expected) {
    expected
        .lines()
        .map(line -> "(?m)^" + Pattern.quote(line).replace("…", "\\E.*\\Q") + "$")
        .forEach(line -> assertThat(output).containsPattern(line));
  }

  /** DuckDB's Delta extension needs a download, so it is given each table's live files instead. */
  private String duckDb(String query) throws IOException, SQLException {
    String registration =
        Pattern.compile("delta_scan\\('(.*?)'\\)")
            .matcher(Files.readString(directory.resolve("lake.sql")))
            .replaceAll(scan -> Matcher.quoteReplacement(liveFiles(Path.of(scan.group(1)))));
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = duck.createStatement()) {
      sql.execute("SET autoinstall_known_extensions = false");
      sql.execute(registration);
      StringBuilder rows = new StringBuilder();
      try (ResultSet result = sql.executeQuery(query)) {
        while (result.next()) {
          rows.append(
              "%s %s %s\n".formatted(result.getLong(1), result.getString(2), result.getLong(3)));
        }
      }
      return rows.toString();
    }
  }

  private static String liveFiles(Path table) {
    return DeltaTable.open(table).files().stream()
        .map(file -> "'" + table.resolve(file.path()) + "'")
        .collect(joining(", ", "read_parquet([", "], union_by_name = true)"));
  }

  private static String find(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().findFirst().orElseThrow().group(1);
  }
}
