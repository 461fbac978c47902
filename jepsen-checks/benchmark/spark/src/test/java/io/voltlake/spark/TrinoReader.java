package io.voltlake.spark;

import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.Ports;
import io.voltlake.check.stores.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A Trino server on loopback, with only its Delta Lake plug-in. */
final class TrinoReader implements SqlReader, AutoCloseable {
  private final int port = Ports.free();
  private final Child server;

  TrinoReader(Path directory) throws IOException {
    Path prefix =
        Programs.ofThisUser().fromConda("trino-434", "trino-server=434", "java").getParent();
    Path home = prefix.resolveSibling("opt/trino-server");
    Files.createSymbolicLink(
        Files.createDirectories(directory.resolve("plugin")).resolve("delta-lake"),
        home.resolve("plugin/delta-lake"));
    Files.writeString(
        Files.createDirectories(directory.resolve("etc/catalog")).resolve("lake.properties"),
        """
        connector.name=delta_lake
        hive.metastore=file
        hive.metastore.catalog.dir=%s
        delta.register-table-procedure.enabled=true
        """
            .formatted(directory.resolve("metastore").toUri()));
    Files.writeString(
        directory.resolve("etc/config.properties"),
        """
        node.environment=test
        node.bind-ip=127.0.0.1
        node.internal-address=127.0.0.1
        http-server.http.port=%1$d
        discovery.uri=http://127.0.0.1:%1$d
        """
            .formatted(port));
    ProcessBuilder command =
        new ProcessBuilder(
                prefix.resolve("java").toString(),
                "-Xmx2g",
                "-XX:TieredStopAtLevel=1",
                "-Dfile.encoding=UTF-8",
                "-Djdk.attach.allowAttachSelf=true",
                "-Dconfig=etc/config.properties",
                "-cp",
                home + "/lib/*",
                "io.trino.server.TrinoServer")
            .directory(directory.toFile());
    // Its cloud libraries must not look for a metadata service.
    command
        .environment()
        .putAll(Map.of("NO_GCE_CHECK", "true", "AWS_EC2_METADATA_DISABLED", "true"));
    server = Child.start("Trino", directory.resolve("trino.log"), command);
  }

  void register(SampleLake lake) throws IOException, InterruptedException, SQLException {
    server.awaitLine("SERVER STARTED", Duration.ofMinutes(3));
    for (String statement : lake.registration("trino")) {
      query(statement);
    }
  }

  @Override
  public Instant rounded(Instant time) {
    return time.plusNanos(500_000).truncatedTo(ChronoUnit.MILLIS);
  }

  @Override
  public List<Map<String, Object>> query(String sql) throws SQLException {
    List<Map<String, Object>> rows = new ArrayList<>();
    try (Connection connection =
            DriverManager.getConnection("jdbc:trino://127.0.0.1:" + port + "/lake?user=analyst");
        Statement statement = connection.createStatement()) {
      ResultSet found = statement.execute(sql) ? statement.getResultSet() : null;
      while (found != null && found.next()) {
        Map<String, Object> row = new HashMap<>();
        for (int column = 1; column <= found.getMetaData().getColumnCount(); column++) {
          row.put(found.getMetaData().getColumnName(column), value(found, column));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  /** JDBC's own classes for dates and times use the Julian calendar before 1582. */
  private static Object value(ResultSet row, int column) throws SQLException {
    if (row.getString(column) == null) {
      return null;
    }
    return switch (row.getMetaData().getColumnType(column)) {
      case Types.DATE -> LocalDate.parse(row.getString(column));
      case Types.TIMESTAMP_WITH_TIMEZONE -> row.getObject(column, ZonedDateTime.class).toInstant();
      default -> SqlReader.plain(row.getObject(column));
    };
  }

  @Override
  public void close() {
    server.close();
  }
}
