package io.voltlake.sink.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsLoaderTest {
  private static final Setting<String> LAKE = Setting.text("lake.uri", "");
  private static final Setting<String> ENVIRONMENT = Setting.text("environment", "");
  private static final Setting<Duration> LEASE =
      Setting.duration("writer.lease", "").withDefault("10s");
  private static final Setting<String> TABLE = Setting.text("table.name", "").forEachStream();
  private static final Setting<String> TOKEN = Setting.text("token", "").asSecret();
  private static final Setting<String> TOPICS = Setting.text("kafka.topic.prefix", "");
  private static final Declarations DECLARED =
      new Declarations(
          List.of(
              LAKE,
              ENVIRONMENT,
              LEASE,
              TABLE,
              TOKEN,
              TOPICS,
              Setting.text("kafka.*", "").asSecret(),
              Setting.text("rule.*", "")));

  @TempDir Path dir;
  private final Map<String, String> variables = new HashMap<>();
  private final List<String> overrides = new ArrayList<>();
  private String environment;
  private boolean needsSecrets = true;

  @Test
  void eachSourceBeatsTheOneBefore() throws IOException {
    String file = "lake.uri=base\nenv.qa.lake.uri=inline";
    assertThat(load(file).settings().get(LAKE)).isEqualTo("base");
    environment = "qa";
    assertThat(load(file).settings().get(LAKE)).isEqualTo("inline");
    Files.writeString(dir.resolve("voltlake-qa.properties"), "lake.uri=overlay");
    assertThat(load(file).settings().get(LAKE)).isEqualTo("overlay");
    variables.put("VOLTLAKE_LAKE_URI", "variable");
    assertThat(load(file).settings().get(LAKE)).isEqualTo("variable");
    overrides.addAll(List.of("lake.uri=first", " lake.uri = a=b "));
    assertThat(load(file).settings().get(LAKE)).isEqualTo("a=b");
    assertThat(load(file).settings().get(ENVIRONMENT)).isEqualTo("qa");
    assertThat(load(file).problems()).isEmpty();
  }

  @Test
  void reportsAllProblemsTogetherWithTheirOrigins() throws IOException {
    variables.put("VOLTLAKE_LAKE_URL", "x");
    overrides.addAll(List.of("kafka.topic.prefx=x", "stream.orders.lake.uri=x", "nonsense"));

    assertThat(load("lake.url=x\nwriter.lease=10\nstream.a.tabel.name=x\nenv.qa.tokn=x").problems())
        .map(problem -> problem.replace(dir + "/voltlake.properties", "file"))
        .containsExactlyInAnyOrder(
            "file:1: lake.url is not a setting; the nearest is lake.uri",
            "file:2: writer.lease=10: expected a value such as 250ms, 10s, 5m, 6h or 7d",
            "file:3: stream.a.tabel.name is not a setting; the nearest is stream.a.table.name",
            "file:4: tokn is not a setting; the nearest is token",
            "VOLTLAKE_LAKE_URL is not a setting; the nearest is VOLTLAKE_LAKE_URI",
            "--set: kafka.topic.prefx is not a setting; the nearest is kafka.topic.prefix",
            "--set: stream.orders.lake.uri: lake.uri is the same for all streams; set it as lake.uri",
            "--set takes key=value, as in --set lake.uri=/data/lake");
  }

  @Test
  void variablesReachPrefixesAndStreamsAndStrangersAreIgnored() throws IOException {
    variables.put("VOLTLAKE_KAFKA_SASL_MECHANISM", "PLAIN");
    variables.put("VOLTLAKE_STREAM_ORDER_LINES_TABLE_NAME", "lines");
    variables.put("VOLTLAKE_SERVICE_HOST", "10.0.0.1");

    Loaded loaded = load("stream.ORDER_LINES.table.name=old\nstream.Trades.table.name=deals");

    assertThat(loaded.problems()).isEmpty();
    assertThat(loaded.notes()).singleElement().asString().contains("VOLTLAKE_SERVICE_HOST");
    assertThat(loaded.settings().withPrefix("kafka.")).isEqualTo(Map.of("sasl.mechanism", "PLAIN"));
    assertThat(loaded.settings().forStream("ORDER_LINES").get(TABLE)).isEqualTo("lines");
    assertThat(loaded.settings().forStream("TRADES").get(TABLE)).isEqualTo("deals");
  }

  @Test
  void takesSecretsFromFilesAndVariablesAndNeverShowsThem() throws IOException {
    Path secret = Files.writeString(dir.resolve("secret"), "\uFEFFpa$$word\r\n");
    variables.put("PASSWORD", "hunter2");

    Loaded loaded =
        load(
            "token=${file:%s}\nkafka.jaas=p=${env:PASSWORD}; $${env:X}\nwriter.lease=${env:PASSWORD}"
                .formatted(secret));

    assertThat(loaded.settings().get(TOKEN)).isEqualTo("pa$$word");
    assertThat(loaded.settings().withPrefix("kafka.")).containsValue("p=hunter2; ${env:X}");
    assertThat(loaded.problems()).singleElement().asString().doesNotContain("hunter2");
  }

  @Test
  void aMissingSecretIsAProblemExceptWhereNoneIsExpected() throws IOException {
    String file = "token=${env:TOKEN}\nlake.uri=${env:LAKE}";
    assertThat(load(file).problems()).hasSize(2).first().asString().endsWith("TOKEN is not set");
    needsSecrets = false;
    assertThat(load(file).problems()).singleElement().asString().endsWith("LAKE is not set");
    assertThat(load(file).notes()).singleElement().asString().startsWith("token was not checked");
  }

  @Test
  void refusesAnEnvironmentThatTheFileDoesNotKnowOrContradicts() throws IOException {
    environment = "prod";

    assertThat(load("environment=qa\nenv.production.lake.uri=x").problems())
        .satisfiesExactly(
            unknown ->
                assertThat(unknown).contains("voltlake-prod.properties", "keys for production"),
            clash -> assertThat(clash).contains("environment=qa contradicts --env prod"));
  }

  @Test
  void anEmptyValueUnsetsAKeyUnlessOneIsAlwaysNeeded() throws IOException {
    overrides.addAll(List.of("token=", "writer.lease="));

    Loaded loaded = load("token=secret");

    assertThat(loaded.settings().find(TOKEN)).isEmpty();
    assertThat(loaded.problems()).singleElement().asString().contains("writer.lease is empty");
  }

  @Test
  void showsValuesButNoSecret() throws IOException {
    variables.put("NAME", "hunter2");

    assertThat(
            load("token=a\nkafka.ssl.key.password=b\nenvironment=${env:NAME}\nlake.uri=s3://c:d@e")
                .shown()
                .values())
        .containsExactly("${env:NAME}", "(hidden)", "s3://...@e", "(hidden)");
  }

  @Test
  void aRuleInTheFileCannotBeChangedFromOutside() throws IOException {
    overrides.add("rule.other=/");
    assertThat(load("").problems()).isEmpty();
    variables.put("VOLTLAKE_RULE_QA", "/");
    assertThat(load("rule.qa=/qa").problems()).hasSize(2).allMatch(p -> p.contains("is a rule of"));
  }

  private Loaded load(String text) throws IOException {
    Path file = Files.writeString(dir.resolve("voltlake.properties"), text);
    return SettingsLoader.load(
        DECLARED,
        new Sources(file, environment, variables, overrides),
        key -> key.startsWith("rule."),
        needsSecrets);
  }
}
