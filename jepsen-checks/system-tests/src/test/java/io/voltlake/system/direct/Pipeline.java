package io.voltlake.system.direct;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.cluster.ExportTarget;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.awaitility.core.ConditionFactory;
import org.voltdb.VoltTable;

/** A real VoltDB that exports to a daemon, and the lake that results. */
record Pipeline(Path lake, DaemonProcess daemon, VoltCluster volt) implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofMinutes(2);

  static ConditionFactory eventually() {
    return await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(200)).atMost(PATIENCE);
  }

  /** A daemon for {@code directory/lake}, not yet started. */
  static DaemonProcess daemonIn(Path directory, String name) {
    return new DaemonProcess(directory.resolve(name + ".log"), directory.resolve("lake").toString())
        .set("writer.lease", "2s");
  }

  static Pipeline start(
      Path directory, DaemonProcess daemon, ExportTarget target, String... jvmFlags) {
    daemon.launch();
    VoltCluster volt =
        VoltCluster.in(directory.resolve("volt"))
            .flushInterval(Duration.ofMillis(250))
            .jvmFlags(jvmFlags)
            .export(target)
            .start();
    return new Pipeline(directory.resolve("lake"), daemon.awaitWriter(), volt);
  }

  void createStream(String name, String columns) {
    volt.ddl(
        "CREATE STREAM %s PARTITION ON COLUMN id EXPORT TO TARGET lake (id BIGINT NOT NULL%s)"
            .formatted(name, columns));
  }

  /** Inserts the ids {@code first} to {@code last} into a stream with no other column. */
  void insert(String stream, long first, long last) {
    for (long id = first; id <= last; id++) {
      volt.call(stream.toUpperCase(Locale.ROOT) + ".insert", id);
    }
  }

  /** Waits for the table to have so many rows and for VoltDB to have no more for it. */
  List<Map<String, Object>> rows(String stream, int count) {
    // Reading the table over and over would slow the daemon that is draining a backlog into it.
    eventually().until(() -> pending(stream) == 0);
    eventually()
        .until(
            () -> DeltaTable.rowsOf(lake.resolve(stream)).size() >= count && pending(stream) == 0);
    List<Map<String, Object>> rows = DeltaTable.rowsOf(lake.resolve(stream));
    assertThat(rows.size()).as("rows of " + stream).isEqualTo(count);
    return rows;
  }

  List<Long> ids(String stream, int count) {
    return rows(stream, count).stream().map(row -> (Long) row.get("id")).sorted().toList();
  }

  /** The rows that VoltDB still holds because nobody has acknowledged them. */
  long pending(String stream) {
    VoltTable sources = volt.call("@Statistics", "EXPORT", 0)[0];
    long pending = 0;
    while (sources.advanceRow()) {
      pending +=
          sources.getString("SOURCE").equalsIgnoreCase(stream)
              ? sources.getLong("TUPLE_PENDING")
              : 0;
    }
    return pending;
  }

  /** What {@code voltlake status} finds in the lake itself for a stream. */
  JsonNode status(String stream) throws IOException {
    Path answer = lake.resolveSibling("status.json");
    ProcessBuilder command =
        Installation.command("voltlake", List.of("status", "--json", "--set", "lake.uri=" + lake));
    Child.start(
            "status", lake.resolveSibling("status.log"), command.redirectOutput(answer.toFile()))
        .awaitExit(PATIENCE);
    return new ObjectMapper()
        .readTree(answer.toFile()).findParents("stream").stream()
            .filter(table -> table.path("stream").asText().equals(stream))
            .findFirst()
            .orElseThrow();
  }

  /** Removes all streams and tables, since this edition lets only two of them export. */
  void dropAll() {
    VoltTable tables = volt.call("@SystemCatalog", "TABLES")[0];
    while (tables.advanceRow()) {
      String kind = tables.getString("TABLE_TYPE").equals("EXPORT") ? "STREAM" : "TABLE";
      volt.ddl("DROP " + kind + " " + tables.getString("TABLE_NAME"));
    }
  }

  @Override
  public void close() {
    volt.close();
    daemon.close();
  }
}
