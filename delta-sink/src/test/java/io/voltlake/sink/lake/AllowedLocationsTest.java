package io.voltlake.sink.lake;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.sink.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllowedLocationsTest {
  private final Map<String, String> values =
      new HashMap<>(
          Map.of(
              "environment", "qa",
              "allowed.locations.qa", "s3://lake/qa, s3://shared/",
              "allowed.locations.production", "s3://lake/production, s3://shared/ledger"));

  @ParameterizedTest
  @ValueSource(strings = {"s3://lake/qa", "s3a://lake/qa/team/", "s3://shared/ledgers"})
  void allowsWhatLiesInTheEnvironmentsOwnLocations(String lake) {
    assertThat(problems("lake.uri", lake)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s3://lake/production",
        "s3a://lake/qa/../production",
        "s3://lake/qa2",
        "s3://lake",
        "s3://shared/ledger/qa",
        "/lake/qa"
      })
  void refusesEverythingElse(String lake) {
    assertThat(problems("lake.uri", lake)).singleElement().asString().contains("qa may only use");
  }

  @Test
  void refusesALakeInWhichATableCouldLandOnAnotherEnvironment() {
    assertThat(problems("lake.uri", "s3://shared"))
        .containsExactly(
            "lake.uri=s3://shared: this holds s3://shared/ledger/, which belongs to production");
  }

  @Test
  void knowsAnAzureContainerUnderEachOfItsNames() {
    values.put("allowed.locations.qa", "abfss://lake@acme.dfs.core.windows.net/qa");
    values.put("allowed.locations.production", "abfss://lake@acme.dfs.core.windows.net/production");
    assertThat(problems("lake.uri", "wasbs://lake@acme.blob.core.windows.net/qa/team")).isEmpty();
    for (String other :
        List.of(
            "abfs://lake@acme.dfs.core.windows.net/qa/../production",
            "abfss://other@acme.dfs.core.windows.net/qa",
            "abfss://lake@other.dfs.core.windows.net/qa")) {
      assertThat(problems("lake.uri", other))
          .singleElement()
          .asString()
          .contains(other, "qa may only use");
    }
  }

  @Test
  void bindsOneStreamsOwnLocation() {
    assertThat(problems("stream.ORDERS.table.location", "s3://lake/production/orders"))
        .singleElement()
        .asString()
        .contains("stream.orders.table.location", "belongs to production");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "staging"})
  void anEnvironmentWithNoListMayUseNothing(String environment) {
    assertThat(problems("environment", environment)).singleElement().asString().contains("--env");
  }

  @Test
  void followsSymbolicLinks(@TempDir Path dir) throws IOException {
    Path qa = Files.createDirectory(dir.resolve("q a"));
    Files.createSymbolicLink(qa.resolve("link"), Files.createDirectory(dir.resolve("production")));
    values.put("allowed.locations.qa", qa.toString());

    assertThat(problems("lake.uri", qa.toUri() + "new/lake")).isEmpty();
    assertThat(problems("lake.uri", qa + "/link/lake")).hasSize(1);
    assertThat(problems("lake.uri", qa.toUri() + "%2E%2E/production")).hasSize(1);
    Files.createSymbolicLink(
        dir.resolve("production/back"), Files.createDirectory(qa.resolve("a")));
    assertThat(problems("lake.uri", dir + "/production/back/../lake")).hasSize(1);
  }

  private List<String> problems(String key, String value) {
    values.put(key, value);
    return AllowedLocations.problems(new Settings(values));
  }
}
