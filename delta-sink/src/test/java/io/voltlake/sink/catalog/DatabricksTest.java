package io.voltlake.sink.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.sink.config.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DatabricksTest {
  private static final List<LakeTable> TABLES =
      List.of(new LakeTable("orders", "s3a://lake/orders", List.of("id"), List.of("id")));

  private StandInWorkspace workspace;

  @BeforeEach
  void start() throws IOException {
    workspace = new StandInWorkspace();
  }

  @AfterEach
  void stop() {
    workspace.close();
  }

  @Test
  void registeringTwiceChangesNothingAndCallsOnlyTheStatementApi() throws Exception {
    assertThat(register(Map.of()))
        .containsExactly("`voltdb`.`orders`", "`voltdb`.`orders_current`");
    Map<String, String> first = Map.copyOf(workspace.objects);
    register(Map.of());

    assertThat(first).hasSize(3).containsEntry("`voltdb`.`orders`", "s3://lake/orders");
    assertThat(workspace.objects).isEqualTo(first);
    assertThat(workspace.requests).containsOnly("POST /api/2.0/sql/statements");
  }

  @Test
  void registeringAgainSyncsTheColumnsBeforeAViewNamesThem() throws Exception {
    register(Map.of());
    workspace.executed.clear();
    register(Map.of());

    assertThat(workspace.executed.stream().map(sql -> sql.lines().findFirst().orElseThrow()))
        .endsWith(
            "REPAIR TABLE `voltdb`.`orders` SYNC METADATA",
            "CREATE OR REPLACE VIEW `voltdb`.`orders_current` AS");
  }

  @Test
  void waitsForAWarehouseThatIsStarting() throws Exception {
    workspace.pendingAnswers.set(2);

    assertThat(register(Map.of())).hasSize(2);
    assertThat(workspace.objects).containsKey("`voltdb`");
  }

  @Test
  void cancelsAStatementThatNeverRuns() {
    workspace.pendingAnswers.set(Integer.MAX_VALUE);

    assertThatThrownBy(() -> register(Map.of("databricks.timeout", "1ms")))
        .hasMessageContaining("cancelled after databricks.timeout");
    assertThat(workspace.requests).last().isEqualTo("POST /api/2.0/sql/statements/s1/cancel");
  }

  @Test
  void refusesANameThatBelongsToAnotherTable() {
    workspace.objects.put("`voltdb`.`orders`", "s3://qa/orders");

    assertThatThrownBy(() -> register(Map.of()))
        .hasMessageContaining("is already the table at s3://qa/orders");
    assertThat(workspace.objects).doesNotContainKey("`voltdb`.`orders_current`");
    assertThat(workspace.executed).noneMatch(sql -> sql.startsWith("REPAIR"));
  }

  @Test
  void namesTheStatementThatFailed() {
    workspace.failure = "no CREATE SCHEMA privilege";

    assertThatThrownBy(() -> register(Map.of()))
        .hasMessageContaining("CREATE SCHEMA IF NOT EXISTS `voltdb`: no CREATE SCHEMA privilege");
  }

  @Test
  void explainsAWrongTokenWithoutShowingIt() {
    assertThatThrownBy(() -> register(Map.of("databricks.token", "dapi-wrong")))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("Invalid token")
        .hasMessageNotContaining("dapi-wrong");
  }

  @Test
  void refusesAHostThatWouldSeeTheTokenInTheClear() {
    Settings settings = new Settings(Map.of("databricks.host", "http://workspace.invalid"));

    assertThatThrownBy(() -> settings.get(CatalogSettings.DATABRICKS_HOST))
        .hasMessageContaining("must be https");
  }

  private List<String> register(Map<String, String> changes) throws Exception {
    Map<String, String> values = new HashMap<>(workspace.settings());
    values.putAll(changes);
    List<String> registered = new ArrayList<>();
    new Databricks(new Settings(values)).register(TABLES, registered::add);
    return registered;
  }
}
