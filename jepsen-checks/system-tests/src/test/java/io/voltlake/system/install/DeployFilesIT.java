package io.voltlake.system.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.check.cluster.Installation;
import io.voltlake.system.Finished;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files that other programs read, judged by those programs. */
class DeployFilesIT {
  private static final Path HOME = Installation.home();
  private static final Path DOCS = HOME.resolveSibling("docs");

  @Test
  void prometheusAcceptsTheRulesAndTheyFireWhenTheyShould() {
    Finished.run("promtool", "check", "config", HOME + "/monitoring/prometheus.yml").success();
    Finished.run("promtool", "test", "rules", "src/test/prometheus/alerts-test.yml").success();
  }

  @Test
  void everyAlertHasATestAndAnEntryInTheManual() throws IOException {
    List<String> alerts = found("alert: (\\w+)", HOME.resolve("monitoring/alerts.yml"));

    assertThat(alerts).isNotEmpty();
    assertThat(Path.of("src/test/prometheus/alerts-test.yml")).content(UTF_8).contains(alerts);
    assertThat(DOCS.resolve("operations.md")).content(UTF_8).contains(alerts);
  }

  @Test
  void prometheusParsesEveryQueryOfTheDashboard(@TempDir Path dir) throws IOException {
    ObjectMapper json = new ObjectMapper();
    ObjectNode file = json.createObjectNode();
    ArrayNode rules =
        file.putArray("groups").addObject().put("name", "dashboard").putArray("rules");
    for (String query :
        json.readTree(HOME.resolve("monitoring/grafana-dashboard.json").toFile())
            .findValuesAsText("expr")) {
      rules
          .addObject()
          .put("record", "query" + rules.size())
          .put("expr", query.replace("$__rate_interval", "1m"));
    }

    assertThat(rules).isNotEmpty();
    Path written = Files.writeString(dir.resolve("rules.yml"), file.toString());
    Finished.run("promtool", "check", "rules", written.toString()).success();
  }

  @Test
  void systemdAcceptsTheUnitAndRatesItHardened(@TempDir Path dir) throws IOException {
    String text = Files.readString(HOME.resolve("systemd/voltlake.service"));
    String unit =
        Files.writeString(
                dir.resolve("voltlake.service"),
                text.replace(
                    "/opt/voltlake/bin/voltlake", '"' + HOME.toString() + "/bin/voltlake\""))
            .toString();

    Finished verified = Finished.run("systemd-analyze", "verify", unit);
    verified.success();
    assertThat(verified.err()).doesNotContain("voltlake.service");
    Finished.run("systemd-analyze", "security", "--offline=true", "--threshold=20", unit).success();
  }

  @Test
  void theShellScriptsPassShellcheck() {
    String scripts = "deploy/bin/* deploy/src/archive/*.sh .ci/run jepsen-checks/run-tests";

    Finished.run("sh", "-c", "cd \"$0/..\" && shellcheck -x " + scripts, HOME.toString()).success();
  }

  @Test
  void theLicencesPageNamesEveryLibraryThatIsShipped() throws IOException {
    List<Pattern> named =
        found("`([^`]+)`", DOCS.resolve("licences.md")).stream()
            .map(name -> Pattern.compile(Pattern.quote(name + ".jar").replace("*", "\\E.+\\Q")))
            .toList();

    for (String module : List.of("delta-sink", "jepsen-checks/benchmark")) {
      assertThat(HOME.resolveSibling(module + "/target/lib").toFile().list())
          .isNotEmpty()
          .filteredOn(jar -> named.stream().noneMatch(name -> name.matcher(jar).matches()))
          .isEmpty();
    }
  }

  @Test
  void everyLinkInTheManualLeadsToAFile() throws IOException {
    List<Path> pages = new ArrayList<>(List.of(HOME.resolveSibling("README.md")));
    try (Stream<Path> files = Files.list(DOCS)) {
      files.filter(file -> file.toString().endsWith(".md")).forEach(pages::add);
    }

    List<Path> targets = new ArrayList<>();
    for (Path page : pages) {
      found("]\\(([\\w./-]+)(?:#[^)]*)?\\)", page)
          .forEach(link -> targets.add(page.resolveSibling(link)));
    }
    assertThat(targets).isNotEmpty().filteredOn(Files::notExists).isEmpty();
  }

  private static List<String> found(String regex, Path file) throws IOException {
    return Pattern.compile(regex)
        .matcher(Files.readString(file))
        .results()
        .map(match -> match.group(1))
        .toList();
  }
}
