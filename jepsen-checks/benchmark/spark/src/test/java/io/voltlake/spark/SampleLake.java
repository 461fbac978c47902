package io.voltlake.spark;

import static io.voltlake.spark.EveryType.EXTREME_ROWS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.check.cluster.ExportTarget;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.spark.EveryType.Change;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A lake that a real daemon wrote, and the rows that each of its tables and views must give. The
 * cuts come from a real VoltDB. The other rows come over the wire protocol, since that VoltDB has
 * no DATE or BOOLEAN.
 */
final class SampleLake {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Map<String, String> SETTINGS =
      Map.of(
          "checkpoint.interval", "2",
          "mirror.interval", "0s",
          "stream.rewritten.view.key", "id",
          "stream.rewritten.mirror", "true",
          "stream.marked.view.key", "id",
          "stream.marked.mirror", "true",
          "stream.marked.mirror.deletion.vectors", "true");

  private final FedDaemon daemon;
  private final Map<String, List<Map<String, Object>>> expected = new HashMap<>();
  private final JsonNode registration;

  SampleLake(Path directory) throws IOException, InterruptedException {
    // Polars cannot open a local table whose path has a space.
    try (FedDaemon started = new FedDaemon(directory.resolve("lake"), SETTINGS)) {
      daemon = started;
      takeCuts(directory);
      fillStream();
      fillMirror("rewritten");
      fillMirror("marked");
      assertThat(log("marked_mirror")).contains("pathOrInlineDv");
      fillFarTimes();
    }
    registration =
        JSON.readTree(daemon.voltlake("register", "--json", "--set=stream.kinds.view.key=id"));
  }

  /** The rows of a table or view, with only those columns whose values we know. */
  List<Map<String, Object>> expected(String name) {
    return expected.get(name);
  }

  List<String> registration(String engine) {
    List<String> statements = new ArrayList<>();
    registration.get(engine).forEach(statement -> statements.add(statement.asText()));
    return statements;
  }

  /** The last cut has five payments. Three more come after it. */
  private void takeCuts(Path directory) throws IOException, InterruptedException {
    try (VoltCluster volt =
        VoltCluster.in(directory.resolve("volt"))
            .sitesPerHost(1)
            .flushInterval(Duration.ofSeconds(1))
            .export(ExportTarget.lake(daemon.address()))
            .start()) {
      volt.ddl(
          "CREATE STREAM payments PARTITION ON COLUMN id EXPORT TO TARGET lake (id BIGINT NOT NULL)");
      LongStream.rangeClosed(1, 5).forEach(id -> volt.call("PAYMENTS.insert", id));
      daemon.restart(Map.of("volt.servers", volt.address(), "cut.interval", "1s"));
      await().atMost(PATIENCE).until(() -> daemon.status().hasNonNull("cut"));
      daemon.restart(Map.of("volt.servers", ""));
      LongStream.rangeClosed(6, 8).forEach(id -> volt.call("PAYMENTS.insert", id));
      await().atMost(PATIENCE).until(() -> daemon.status().at("/streams/0/rows").asInt() == 8);
    }
    JsonNode status = JSON.readTree(daemon.voltlake("status", "--json"));
    expected.put(
        "voltlake_cuts",
        List.of(
            Map.of(
                "cut",
                status.at("/cut/number").asLong(),
                "complete_through",
                Instant.parse(status.get("completeThrough").asText()),
                "stream",
                "payments",
                "volt_partition_id",
                0L,
                "last_sequence_number",
                5L,
                "missing_rows",
                0L)));
    expected.put(
        "payments_settled",
        LongStream.rangeClosed(1, 5).mapToObj(id -> Map.<String, Object>of("id", id)).toList());
  }

  /** Each row gets a file of its own, so that its values are the file's statistics. */
  private void fillStream() throws IOException {
    List<Change> changes = inserts(EXTREME_ROWS);
    List<Map<String, Object>> current = new ArrayList<>(rowsOf(changes));
    Map<String, Object> moved = current.get(1);
    // A key moves to partition 1. Then a recovery undoes an insert and a delete.
    changes.add(new Change(0, EXTREME_ROWS + 1, 1, 2, moved));
    changes.add(new Change(1, 1, 1, 1, moved));
    changes.add(new Change(0, EXTREME_ROWS + 2, 2, 1, EveryType.row(100, EXTREME_ROWS)));
    changes.add(new Change(0, EXTREME_ROWS + 3, 3, 2, current.get(0)));
    current.add(EveryType.row(101, EXTREME_ROWS));
    changes.add(new Change(0, EXTREME_ROWS + 2, 60, 1, EveryType.row(101, EXTREME_ROWS)));
    for (Change change : changes) {
      daemon.send("kinds", EveryType.block(List.of(change)));
    }
    expected.put("kinds", rowsOf(changes));
    expected.put("kinds_current", current);
  }

  /** The second round changes so few rows that the marked file is not merged away. */
  private void fillMirror(String stream) throws IOException {
    List<Change> inserts = inserts(50);
    List<Map<String, Object>> current = new ArrayList<>(rowsOf(inserts));
    mirror(stream, inserts);
    Map<String, Object> updated = EveryType.row(20, 1);
    mirror(
        stream,
        List.of(
            new Change(0, 51, 1, 3, current.set(20, updated)),
            new Change(0, 52, 1, 4, updated),
            new Change(0, 53, 1, 2, current.remove(30))));
    expected.put(stream + "_mirror", current);
    expected.put(stream + "_current", current);
  }

  private void mirror(String stream, List<Change> changes) throws IOException {
    daemon.send(stream, EveryType.block(changes));
    String reached =
        "\"voltlake.mirror.partition.0\",\"version\":" + changes.get(changes.size() - 1).sequence();
    await()
        .atMost(PATIENCE)
        .ignoreExceptions()
        .until(() -> log(stream + "_mirror").contains(reached));
  }

  /** VoltDB's date functions stop at the year 9999, but it stores any number of microseconds. */
  private void fillFarTimes() throws IOException {
    List<Change> changes = new ArrayList<>();
    for (long micros : List.of(-Long.MAX_VALUE, Long.MAX_VALUE)) {
      Map<String, Object> row = Map.of("id", micros, "a_timestamp", EveryType.time(micros));
      changes.add(new Change(0, changes.size() + 1, 0, 1, row));
    }
    daemon.send("far_times", EveryType.block(changes));
    expected.put("far_times", rowsOf(changes));
  }

  private static List<Change> inserts(int count) {
    return new ArrayList<>(
        IntStream.range(0, count)
            .mapToObj(id -> new Change(0, id + 1, 0, 1, EveryType.row(id, id)))
            .toList());
  }

  private static List<Map<String, Object>> rowsOf(List<Change> changes) {
    return changes.stream().map(Change::row).toList();
  }

  private String log(String table) throws IOException {
    StringBuilder entries = new StringBuilder();
    try (Stream<Path> files = Files.list(Path.of(daemon.table(table), "_delta_log"))) {
      for (Path entry : files.filter(file -> file.toString().endsWith(".json")).toList()) {
        entries.append(Files.readString(entry));
      }
    }
    return entries.toString();
  }
}
