package io.voltlake.sink.catalog;

import io.voltlake.sink.config.SettingsException;

/** A query engine's way of writing names, text, locations and times. */
public enum Engine {
  DATABRICKS("Databricks", "s3://", "unix_micros(%s)"),
  SPARK("Spark", "s3a://", "unix_micros(%s)"),
  TRINO("Trino", "s3://", "CAST(to_unixtime(%s) * 1000000 AS bigint)"),
  DUCKDB("DuckDB", "s3://", "epoch_us(%s)");

  private final String title;
  private final String s3Scheme;
  private final String toMicros;

  Engine(String title, String s3Scheme, String toMicros) {
    this.title = title;
    this.s3Scheme = s3Scheme;
    this.toMicros = toMicros;
  }

  public String title() {
    return title;
  }

  /** A quoted identifier. */
  String name(String name) {
    if (!speaksSparkSql()) {
      return '"' + name.replace("\"", "\"\"") + '"';
    }
    // Spark replaces variables before it parses, and an identifier has no escape for that.
    if (name.contains("${")) {
      throw new SettingsException(
          title + " would read the ${ in the name " + name + " as a variable. Use another name.");
    }
    return '`' + name.replace("`", "``") + '`';
  }

  /** A string literal. */
  String text(String text) {
    String escaped =
        speaksSparkSql()
            ? text.replace("\\", "\\\\").replace("'", "\\'").replace("${", "$\\u007B")
            : text.replace("'", "''");
    return "'" + escaped + "'";
  }

  /** A table's directory or address in a store, under the scheme that this engine expects. */
  String location(String location) {
    if (location.matches("(?s)s3a?://.*")) {
      return s3Scheme + location.substring(location.indexOf("://") + "://".length());
    }
    if (location.matches("(?s)(abfs|wasb)s?://.*")) {
      // Unity Catalog takes only abfss, and all four engines read it.
      return location.replaceFirst("^[a-z]+(://[^.]+)\\.[a-z]+", "abfss$1.dfs");
    }
    // Without a scheme, these engines would look on their default file system.
    return this == DUCKDB ? location : "file://" + location;
  }

  /** An expression for a timestamp column in microseconds since 1970. */
  String micros(String column) {
    return toMicros.replace("%s", column);
  }

  private boolean speaksSparkSql() {
    return this == DATABRICKS || this == SPARK;
  }
}
