package io.voltlake.sink.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.sink.config.Setting;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.daemon.AllSettings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class MainTest {
  private static final Map<String, List<String>> OWN_ARGUMENTS =
      Map.of(
          "erase",
          List.of("orders", "--where=id=1", "--yes"),
          "hash",
          List.of("orders"),
          "wait",
          List.of("--through=2026-01-01T00:00:00Z"),
          "downgrade",
          List.of("orders"),
          "accept",
          List.of("orders"),
          "import",
          List.of("."),
          "retract",
          List.of("orders"),
          "migrate",
          List.of("orders", "--column=id", "--type=BIGINT"));

  private record Outcome(int code, String out, String err) {}

  @TempDir Path dir;

  static Stream<String> commandsWithSettings() {
    return Main.commandLine().getSubcommands().entrySet().stream()
        .filter(command -> command.getValue().getCommandSpec().findOption("--set") != null)
        .map(Map.Entry::getKey);
  }

  @ParameterizedTest
  @MethodSource("commandsWithSettings")
  void everyCommandsHelpListsEverySetting(String command) {
    Outcome help = run(command, "--help");

    assertThat(help.code()).isZero();
    assertThat(help.out()).contains(AllSettings.ALL.stream().map(Setting::key).toList());
  }

  @ParameterizedTest
  @MethodSource("commandsWithSettings")
  void noCommandLetsQaTouchProduction(String command) throws IOException {
    Path production = dir.resolve("production");
    String config =
        config(
            "allowed.locations.qa=%1$s/qa\nallowed.locations.production=%2$s\nenv.qa.lake.uri=%1$s/qa"
                .formatted(dir, production));
    List<String> arguments =
        new ArrayList<>(List.of(command, "-c", config, "--env=qa", "--set=lake.uri=" + production));
    arguments.addAll(OWN_ARGUMENTS.getOrDefault(command, List.of()));

    Outcome refused = run(arguments.toArray(String[]::new));

    assertThat(refused.code()).isEqualTo(2);
    assertThat(refused.err()).contains("belongs to production");
    assertThat(production).doesNotExist();
  }

  @Test
  void theReferencePageIsCurrent() throws IOException {
    assertThat(Path.of(System.getProperty("voltlake.home")).resolveSibling("docs/settings.md"))
        .as("run: deploy/bin/voltlake settings > docs/settings.md")
        .content(UTF_8)
        .isEqualTo(SettingsCommand.page());
  }

  @Test
  void everyDefaultIsAValueThatItsSettingTakes() {
    Settings none = new Settings(Map.of());

    assertThat(AllSettings.ALL)
        .filteredOn(setting -> setting.defaultValue() != null && !setting.defaultValue().isEmpty())
        .allMatch(setting -> none.find(setting).isPresent());
  }

  @Test
  void wrongUsageIsOneLineAndExitCodeTwo() {
    assertThat(run("valdate"))
        .isEqualTo(
            new Outcome(
                2,
                "",
                "voltlake: valdate is not a command; the nearest is validate. See 'voltlake --help'.\n"));
    assertThat(run("run", "--confg").err()).hasLineCount(1).contains("--confg");
    assertThat(run("run", "-c", dir + "/none"))
        .isEqualTo(new Outcome(2, "", "voltlake: --config: " + dir + "/none does not exist\n"));
    assertThat(run().code()).isEqualTo(2);
  }

  @Test
  void aNewcomersMistakesAreAnsweredWithTheRightWay() {
    assertThat(run("help").err())
        .isEqualTo("voltlake: help is not a command. See 'voltlake --help'.\n");
    assertThat(run("audit").err()).contains("is a command of voltlake-check");
    assertThat(run("--config", "x", "status").err()).contains("options go after its name");
    assertThat(run("status").err()).contains("lake.uri is not set", "--config file, or with --set");
  }

  @Test
  void onlyTheDaemonsHelpExplainsEverySetting() {
    assertThat(run("run", "--help").out()).contains("default 127.0.0.1:7117");
    assertThat(run("import", "--help").out().lines()).hasSizeLessThan(60);
  }

  @Test
  void validateReportsEveryKindOfProblemTogether() throws IOException {
    String config =
        config(
            "lake.uri=gs://lake\nsorce=x\nlog.level=loud\nlisten=0.0.0.0:7117\nschema.ddl=none.sql");

    Outcome outcome = run("validate", "--offline", "--json", "-c", config);

    assertThat(outcome.code()).isEqualTo(2);
    assertThat(new ObjectMapper().readTree(outcome.out()).get("problems"))
        .map(JsonNode::asText)
        .satisfiesExactly(
            key -> assertThat(key).endsWith(":2: sorce is not a setting; the nearest is source"),
            value -> assertThat(value).contains(":3: log.level=loud"),
            lake -> assertThat(lake).contains("gs: locations are not supported"),
            token -> assertThat(token).contains("token"),
            ddl -> assertThat(ddl).contains("none.sql"));
  }

  @Test
  void validateWarnsOfSomeoneElsesFilesWhereATableWouldGo() throws IOException {
    Files.createFile(Files.createDirectories(dir.resolve("lake/orders")).resolve("a.parquet"));

    Outcome outcome = run("validate", "--set=lake.uri=" + dir + "/lake");

    assertThat(outcome.code()).isZero();
    assertThat(outcome.out()).contains("warning: " + dir + "/lake/orders", "a.parquet");
  }

  @Test
  void validateTriesTheStoreUnlessOffline() throws IOException {
    String blocked = "--set=lake.uri=" + Files.createFile(dir.resolve("file")).resolve("lake");

    assertThat(run("validate", "--offline", "--set=lake.uri=" + dir + "/lake").code()).isZero();
    assertThat(dir.resolve("lake")).doesNotExist();
    assertThat(run("validate", "--set=lake.uri=" + dir + "/lake").out()).contains("put-if-absent");
    assertThat(run("validate", blocked).code()).isNotZero();
  }

  @ParameterizedTest
  @CsvSource({"examples,qa", "examples,production", "kubernetes,"})
  void theShippedConfigsAreValidWithNoSecretAtHand(String folder, String environment) {
    Path config = Path.of(System.getProperty("voltlake.home"), folder, "voltlake.properties");

    Outcome outcome =
        run(
            "validate",
            "--offline",
            "-c",
            config.toString(),
            "--env",
            Objects.toString(environment, ""));

    assertThat(outcome.err()).isEmpty();
    assertThat(outcome.code()).isZero();
  }

  private String config(String text) throws IOException {
    return Files.writeString(dir.resolve("voltlake.properties"), text).toString();
  }

  private static Outcome run(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int code =
        Main.commandLine()
            .setOut(new PrintWriter(out, true))
            .setErr(new PrintWriter(err, true))
            .execute(arguments);
    return new Outcome(code, out.toString(), err.toString());
  }
}
