package io.voltlake.sink.lake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.connector.row.Block;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Role;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.storage.DiskStore;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Real lakes on one directory, and the tables as an independent reader sees them. */
public final class TestLake implements AutoCloseable {
  public static final String STREAM = "orders";

  private final Path root;
  private final Map<String, String> values = new HashMap<>();
  private final List<Lake> opened = new ArrayList<>();

  /** Background merges and vacuum are off unless a test turns them on. */
  public TestLake(Path root) {
    this.root = root;
    set("lake.uri", root.toString())
        .set("compaction.enabled", "false")
        .set("vacuum.interval", "0s");
  }

  public TestLake set(String key, String value) {
    values.put(key, value);
    return this;
  }

  public Lake guest() throws IOException {
    return keep(Lake.guest(new Settings(values)));
  }

  public Lake owner(long epoch) {
    return owner(epoch, new DiskStore(root));
  }

  public Lake owner(long epoch, ObjectStore store) {
    return keep(
        Lake.owner(
            new Settings(values),
            store,
            new Role.Owner(epoch, opened.size() + 1),
            LakeObserver.NONE,
            later -> {}));
  }

  /** An owner with epoch 1, whose every request the watcher sees first. */
  public Lake watchedOwner(WatchedStore.Watcher watcher) {
    return owner(1, WatchedStore.of(new DiskStore(root), watcher));
  }

  private Lake keep(Lake lake) {
    opened.add(lake);
    return lake;
  }

  public static Receipt send(Lake lake, Block block) throws IOException {
    return Lake.await(lake.submit(Batch.inOrder(STREAM, block)));
  }

  /** Commits each of these rows by itself. */
  public static void sendSingly(Lake lake, long first, long last) throws IOException {
    for (long number = first; number <= last; number++) {
      send(lake, Rows.sequence(number, number, Rows.START));
    }
  }

  public static List<Long> range(long first, long last) {
    return LongStream.rangeClosed(first, last).boxed().toList();
  }

  public Path directory() {
    return root.resolve(STREAM);
  }

  public Path logFile(long version, String extension) {
    return directory().resolve("_delta_log/%020d.%s".formatted(version, extension));
  }

  public DeltaTable table() {
    return DeltaTable.open(directory());
  }

  public List<Long> ids() {
    return table().longs("id");
  }

  /** One column's values, in the order of the sequence. */
  public List<Object> column(String name) {
    return table().rows().stream()
        .sorted(Comparator.comparing(row -> (Long) row.get("volt_export_sequence_number")))
        .map(row -> row.get(name))
        .toList();
  }

  /** Commits actions as another engine would. */
  public void commitAsStranger(String... actions) throws IOException {
    String info =
        "{\"commitInfo\":{\"timestamp\":1,\"operation\":\"TEST\",\"engineInfo\":\"Stranger/1\"}}\n";
    Files.writeString(
        logFile(table().version() + 1, "json"),
        info + String.join("\n", actions) + "\n",
        StandardOpenOption.CREATE_NEW);
  }

  /** Sets a table property as another engine would. */
  public void setPropertyAsStranger(String key, String value) throws IOException {
    String line =
        Files.readAllLines(logFile(0, "json")).stream()
            .filter(each -> each.startsWith("{\"metaData\""))
            .findAny()
            .orElseThrow();
    JsonNode action = new ObjectMapper().readTree(line);
    ((ObjectNode) action.at("/metaData/configuration")).put(key, value);
    commitAsStranger(action.toString());
  }

  /** Stops every lake opened so far. */
  @Override
  public void close() {
    opened.forEach(Lake::close);
  }
}
