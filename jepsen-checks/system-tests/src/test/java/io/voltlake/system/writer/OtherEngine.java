package io.voltlake.system.writer;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.check.table.LiveFile;
import io.voltlake.sink.storage.ObjectStore;
import io.voltlake.system.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Commits what Spark would, through a put-if-absent log store. DuckDB writes its Parquet. */
final class OtherEngine {
  static final String NAME = "Apache-Spark/4.0.0 Delta-Lake/4.0.0";
  static final String USER = "night-job";

  private final Site site;
  private final String table;

  OtherEngine(Site site, String table) {
    this.site = site;
    this.table = table;
  }

  /** Merges all files into one, in another order and without statistics, and vacuums the old. */
  void optimize(Path scratch) throws IOException, SQLException {
    ObjectStore objects = site.objects(table);
    List<LiveFile> files = site.table(table).files();
    List<String> actions = new ArrayList<>();
    for (LiveFile file : files) {
      Files.write(
          scratch.resolve("in" + actions.size() + ".parquet"),
          objects.read(file.path()).orElseThrow());
      actions.add(remove(file, false));
    }
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = duck.createStatement()) {
      sql.execute(
          "COPY (FROM '%s' ORDER BY id DESC) TO '%s'"
              .formatted(scratch.resolve("in*.parquet"), scratch.resolve("out.parquet")));
    }
    byte[] merged = Files.readAllBytes(scratch.resolve("out.parquet"));
    String path = files.get(0).path().replaceFirst("[^/]+$", "part-00000-merged.parquet");
    objects.put(path, merged);
    actions.add(
        action(
            "add",
            Map.of(
                "path",
                path,
                "partitionValues",
                files.get(0).partitionValues(),
                "size",
                merged.length,
                "modificationTime",
                System.currentTimeMillis(),
                "dataChange",
                false)));
    commit("OPTIMIZE", actions);
    for (LiveFile file : files) {
      objects.delete(file.path());
    }
  }

  void setProperty(String name, String value) throws IOException {
    List<ObjectNode> versions = new RawLog(site.objects(table)).actions("metaData");
    ObjectNode metadata = versions.get(versions.size() - 1);
    metadata.withObjectProperty("configuration").put(name, value);
    commit("SET TBLPROPERTIES", List.of(action("metaData", metadata)));
  }

  void deleteAllRows() throws IOException {
    commit("DELETE", site.table(table).files().stream().map(file -> remove(file, true)).toList());
  }

  void upgradeProtocol() throws IOException {
    List<String> features = List.of("deletionVectors");
    Map<String, Object> protocol =
        Map.of(
            "minReaderVersion",
            3,
            "minWriterVersion",
            7,
            "readerFeatures",
            features,
            "writerFeatures",
            features);
    commit("UPGRADE PROTOCOL", List.of(action("protocol", protocol)));
  }

  private void commit(String operation, List<String> actions) throws IOException {
    Map<String, Object> about =
        Map.of(
            "timestamp",
            System.currentTimeMillis(),
            "operation",
            operation,
            "operationParameters",
            Map.of(),
            "userName",
            USER,
            "engineInfo",
            NAME);
    new RawLog(site.objects(table))
        .append(Stream.concat(Stream.of(action("commitInfo", about)), actions.stream()).toList());
  }

  private static String remove(LiveFile file, boolean dataChange) {
    return action(
        "remove",
        Map.of(
            "path",
            file.path(),
            "deletionTimestamp",
            System.currentTimeMillis(),
            "dataChange",
            dataChange));
  }

  private static String action(String kind, Object body) {
    return RawLog.JSON.valueToTree(Map.of(kind, body)).toString();
  }
}
