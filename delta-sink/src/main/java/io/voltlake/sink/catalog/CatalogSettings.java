package io.voltlake.sink.catalog;

import io.voltlake.sink.columns.ColumnSettings;
import io.voltlake.sink.config.Setting;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Where analysts find the tables, and how a stream's current state is keyed. */
public final class CatalogSettings {
  public static final Setting<List<String>> VIEW_KEY = ColumnSettings.VIEW_KEY;
  public static final Setting<String> CATALOG =
      Setting.text(
          "catalog.name", "The catalog to register tables in. The default is the session's own.");
  public static final Setting<String> SCHEMA =
      Setting.text(
          "catalog.schema", "The schema to register tables in. The default is the source's name.");
  public static final Setting<String> DATABRICKS_HOST =
      Setting.of(
          "databricks.host",
          "URL",
          "The workspace that register --apply changes, such as https://NAME.cloud.databricks.com.",
          CatalogSettings::workspace);
  public static final Setting<String> DATABRICKS_TOKEN =
      Setting.text("databricks.token", "An access token for that workspace.")
          .requiring(token -> token.matches("\\p{Graph}+"), "must be one word of ASCII")
          .asSecret();
  public static final Setting<String> DATABRICKS_WAREHOUSE =
      Setting.text("databricks.warehouse", "The id of the SQL warehouse that runs the statements.");
  public static final Setting<Duration> DATABRICKS_TIMEOUT =
      Setting.duration(
              "databricks.timeout",
              "How long one statement may take, with the time that the warehouse needs to start.")
          .withDefault("10m");

  public static final List<Setting<?>> ALL =
      List.of(
          VIEW_KEY,
          CATALOG,
          SCHEMA,
          DATABRICKS_HOST,
          DATABRICKS_TOKEN,
          DATABRICKS_WAREHOUSE,
          DATABRICKS_TIMEOUT);

  private static final Set<String> LOOPBACK = Set.of("127.0.0.1", "localhost", "[::1]");

  private CatalogSettings() {}

  private static String workspace(String text) {
    URI url = URI.create(text.contains("://") ? text : "https://" + text);
    if (url.getHost() == null || url.getUserInfo() != null) {
      throw new IllegalArgumentException("expected https://NAME.cloud.databricks.com or the like");
    }
    boolean local = "http".equals(url.getScheme()) && LOOPBACK.contains(url.getHost());
    if (!"https".equals(url.getScheme()) && !local) {
      throw new IllegalArgumentException("must be https, or the token would travel in the clear");
    }
    return url.getScheme() + "://" + url.getAuthority();
  }
}
