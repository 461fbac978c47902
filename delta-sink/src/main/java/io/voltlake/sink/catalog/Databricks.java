package io.voltlake.sink.catalog;

import com.databricks.sdk.core.ApiClient;
import com.databricks.sdk.core.DatabricksException;
import com.databricks.sdk.core.commons.CommonsHttpClient;
import com.databricks.sdk.core.retry.RequestBasedRetryStrategyPicker;
import com.databricks.sdk.service.sql.CancelExecutionRequest;
import com.databricks.sdk.service.sql.ColumnInfo;
import com.databricks.sdk.service.sql.ExecuteStatementRequest;
import com.databricks.sdk.service.sql.StatementExecutionAPI;
import com.databricks.sdk.service.sql.StatementResponse;
import com.databricks.sdk.service.sql.StatementState;
import com.databricks.sdk.service.sql.StatementStatus;
import io.voltlake.sink.config.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Registers tables in a workspace, through a SQL warehouse. Doing it again adds what is new. */
public final class Databricks {
  private static final int HTTP_TIMEOUT_SECONDS = 60;
  private static final Duration POLL_INTERVAL = Duration.ofMillis(500);
  private static final Set<StatementState> UNFINISHED =
      Set.of(StatementState.PENDING, StatementState.RUNNING);

  private final String host;
  private final String token;
  private final String warehouse;
  private final Duration timeout;
  private final Registration registration;
  private final StatementExecutionAPI api;

  public Databricks(Settings settings) {
    this.host = settings.get(CatalogSettings.DATABRICKS_HOST);
    this.token = settings.get(CatalogSettings.DATABRICKS_TOKEN);
    this.warehouse = settings.get(CatalogSettings.DATABRICKS_WAREHOUSE);
    this.timeout = settings.get(CatalogSettings.DATABRICKS_TIMEOUT);
    this.registration = new Registration(Engine.DATABRICKS, settings);
    this.api = new StatementExecutionAPI(client(host, token));
  }

  /** Skips DatabricksConfig, which would look for credentials in files and cloud metadata. */
  private static ApiClient client(String host, String token) {
    return new ApiClient.Builder()
        .withHttpClient(
            new CommonsHttpClient.Builder().withTimeoutSeconds(HTTP_TIMEOUT_SECONDS).build())
        .withRetryStrategyPicker(new RequestBasedRetryStrategyPicker(host))
        .withGetHostFunc(unused -> host)
        .withGetAuthTypeFunc(unused -> "pat")
        .withAuthenticateFunc(unused -> Map.of("Authorization", "Bearer " + token))
        .build();
  }

  /** Tells {@code registered} the full name of each table and view, once it is in place. */
  public void register(List<LakeTable> tables, Consumer<String> registered)
      throws IOException, InterruptedException {
    Registration.requireDistinctNames(tables);
    execute(registration.createSchema());
    for (LakeTable table : tables) {
      execute(registration.createTable(table));
      requireOurs(table);
      execute(registration.syncColumns(table));
      registered.accept(registration.qualified(table.name()));
      if (table.hasView()) {
        execute(registration.createView(table));
        registered.accept(registration.qualified(table.viewName()));
      }
    }
    for (Map.Entry<String, String> view : registration.settledViews(tables).entrySet()) {
      execute(view.getValue());
      registered.accept(view.getKey());
    }
  }

  /** IF NOT EXISTS also succeeds when the name belongs to another table, so check its location. */
  private void requireOurs(LakeTable table) throws IOException, InterruptedException {
    String name = registration.qualified(table.name());
    String found = location(execute("DESCRIBE DETAIL " + name));
    String wanted = Engine.DATABRICKS.location(table.location());
    if (!comparable(found).equals(comparable(wanted))) {
      throw new IOException(
          "%s: %s is already the table at %s, not at %s. Drop it, or set another catalog.schema."
              .formatted(host, name, found, wanted));
    }
  }

  private String location(StatementResponse detail) throws IOException {
    if (detail.getManifest() != null
        && detail.getResult() != null
        && detail.getResult().getDataArray() != null) {
      List<String> names =
          detail.getManifest().getSchema().getColumns().stream().map(ColumnInfo::getName).toList();
      for (Collection<String> row : detail.getResult().getDataArray()) {
        if (names.contains("location")) {
          return String.valueOf(new ArrayList<>(row).get(names.indexOf("location")));
        }
      }
    }
    throw new IOException(host + ": DESCRIBE DETAIL gave no location");
  }

  private static String comparable(String location) {
    return location
        .replaceFirst("^s3a:", "s3:")
        .replaceFirst("^file:/+", "/")
        .replaceFirst("/$", "")
        .replace("%20", " ");
  }

  private StatementResponse execute(String sql) throws IOException, InterruptedException {
    String what = host + ": " + sql.lines().findFirst().orElse("") + ": ";
    StatementResponse response;
    try {
      response = finish(sql, what);
    } catch (DatabricksException e) {
      // The SDK's messages can quote the whole request, so the cause is left out.
      throw new IOException(
          what
              + String.valueOf(e.getMessage()).replace(token, "***")
              + ". Check databricks.host, databricks.token and databricks.warehouse.");
    }
    StatementStatus status = response.getStatus();
    if (status.getState() != StatementState.SUCCEEDED) {
      throw new IOException(
          what + (status.getError() == null ? status.getState() : status.getError().getMessage()));
    }
    return response;
  }

  private StatementResponse finish(String sql, String what)
      throws IOException, InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    StatementResponse response =
        api.executeStatement(
            new ExecuteStatementRequest().setWarehouseId(warehouse).setStatement(sql));
    while (UNFINISHED.contains(state(response, what))) {
      if (System.nanoTime() - deadline > 0) {
        api.cancelExecution(new CancelExecutionRequest().setStatementId(response.getStatementId()));
        throw new IOException(
            what + "cancelled after databricks.timeout. Start the warehouse, then try again.");
      }
      Thread.sleep(POLL_INTERVAL.toMillis());
      response = api.getStatement(response.getStatementId());
    }
    return response;
  }

  private static StatementState state(StatementResponse response, String what) throws IOException {
    if (response.getStatus() == null || response.getStatus().getState() == null) {
      throw new IOException(what + "the answer has no state. Is databricks.host a workspace?");
    }
    return response.getStatus().getState();
  }
}
