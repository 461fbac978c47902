package io.voltlake.sink.simulation;

import static io.voltlake.sink.simulation.SimulatedVolt.STREAM;
import static io.voltlake.sink.simulation.TableHistory.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.delta.DeltaTableLog;
import io.voltlake.sink.parquet.Compression;
import io.voltlake.sink.parquet.JsonRecordWriter;
import io.voltlake.sink.parquet.ParquetFiles;
import io.voltlake.sink.simulation.SimulatedStore.Request;
import io.voltlake.sink.simulation.SimulatedStore.Verb;
import io.voltlake.sink.simulation.TableHistory.Commit;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * An engine such as Spark, which knows Delta's protocol and nothing of ours. It checkpoints, cleans
 * the log, optimises and restores. In some runs it also upgrades the protocol.
 */
final class OtherEngine implements Actor {
  /** No statistics, which the protocol allows. */
  private static final String CHECKPOINT =
      """
      message checkpoint {
        optional group protocol { optional int32 minReaderVersion; optional int32 minWriterVersion; }
        optional group metaData {
          optional binary id (STRING); optional binary schemaString (STRING);
          optional group format { optional binary provider (STRING); optional group options STRINGS }
          optional group partitionColumns (LIST) { repeated group list { optional binary element (STRING); } }
          optional group configuration STRINGS
        }
        optional group add {
          optional binary path (STRING); optional group partitionValues STRINGS
          optional int64 size; optional int64 modificationTime; optional boolean dataChange;
        }
        optional group remove { optional binary path (STRING); optional int64 deletionTimestamp; optional boolean dataChange; }
        optional group txn { optional binary appId (STRING); optional int64 version; }
      }
      """
          .replace(
              "STRINGS",
              "(MAP) { repeated group key_value { required binary key (STRING); optional binary value (STRING); } }");

  private static final String CHANGE_FEED = "delta.enableChangeDataFeed";

  private final World world;
  private final TableHistory table;
  private final ObjectStore store;
  private final boolean upgrades;

  /** The newest action on each file, slot and the like: what a checkpoint holds. */
  private final Map<String, JsonNode> newest = new LinkedHashMap<>();

  OtherEngine(World world, boolean upgrades) {
    this.upgrades = upgrades;
    this.world = world;
    this.table = world.table(STREAM);
    this.store = world.bucket.reliable().at(STREAM);
  }

  @Override
  public void start() {
    table.onCommit(this::checkProtocolWasKept);
    table.onCommit(commit -> commit.actions().forEach(this::note));
    if (upgrades) {
      world.sometimes(4, this::turnOnChangeFeed);
    }
    for (World.Work work :
        List.<World.Work>of(this::checkpointAndClean, this::optimise, this::restore)) {
      if (world.random.nextInt(3) == 0) {
        world.sometimes(
            4,
            () -> {
              if (!table.latest().files().isEmpty()) {
                work.run();
              }
            });
      }
    }
  }

  /** Runs before the commit is noted, so it sees the protocol that the commit followed. */
  private void checkProtocolWasKept(Commit commit) {
    world.require(
        commit.purpose().isEmpty() || isUpgraded() == commit.purpose().equals("downgrade"),
        "protocol: a commit to %s ignored the table's protocol".formatted(commit.purpose()));
    if (commit.purpose().equals("downgrade")) {
      JsonNode expected = table.at(commit.version() - 1).metadata().deepCopy();
      expected.withObjectProperty("configuration").remove(CHANGE_FEED);
      world.require(
          expected.get("configuration").equals(commit.metadata().get("configuration")),
          "protocol: a downgrade left the feature on, or changed other properties");
    }
  }

  private boolean isUpgraded() {
    return newest.containsKey("protocol")
        && newest.get("protocol").at("/protocol/minWriterVersion").asInt() > 2;
  }

  private void turnOnChangeFeed() throws IOException {
    if (table.latest().version() >= 0) {
      JsonNode metadata = table.latest().metadata().deepCopy();
      metadata.withObjectProperty("configuration").put(CHANGE_FEED, "true");
      JsonNode protocol =
          JSON.createObjectNode().put("minReaderVersion", 1).put("minWriterVersion", 4);
      commit(
          "SET TBLPROPERTIES", List.of(action("protocol", protocol), action("metaData", metadata)));
    }
  }

  private void note(JsonNode action) {
    String kind = action.fieldNames().next();
    JsonNode body = action.get(kind);
    if (!kind.equals("commitInfo")) {
      newest.put(body.path("path").asText(kind + body.path("appId").asText()), action);
    }
  }

  /** Unlike our own clean-up, it leaves no older checkpoint to fall back on. */
  private void checkpointAndClean() throws IOException {
    long version = table.latest().version();
    String prefix = "%020d".formatted(version);
    String key = "_delta_log/" + prefix + ".checkpoint.parquet";
    if (store.read(key).isEmpty()) {
      try (JsonRecordWriter writer = new JsonRecordWriter(store, key, CHECKPOINT)) {
        for (JsonNode action : newest.values()) {
          writer.write(action);
        }
        writer.finish();
      }
    }
    ObjectNode pointer = JSON.createObjectNode().put("version", version).put("size", newest.size());
    store.put("_delta_log/_last_checkpoint", pointer.toString().getBytes(UTF_8));
    world.scheduler.pass(world.weather.retention());
    List<ObjectStore.Entry> files = new ArrayList<>(world.bucket.list(STREAM + "/_delta_log", ""));
    files.sort(Comparator.comparing(ObjectStore.Entry::name));
    for (ObjectStore.Entry file : files) {
      if (file.name().compareTo(prefix) < 0) {
        store.delete("_delta_log/" + file.name());
        world.count("another engine cleaned the log");
        world.network.springTraps(new Request(Verb.DELETE, STREAM + "/_delta_log/" + file.name()));
        world.scheduler.pass(world.weather.latency());
      }
    }
  }

  /** Merges one partition's files, and may take longer over it than our retention. */
  private void optimise() throws IOException {
    TableState state = new DeltaTableLog(store, InstantSource.system()).peek().orElseThrow();
    Commit basis = table.latest();
    JsonNode partition = basis.files().values().iterator().next().add().get("partitionValues");
    List<String> inputs = new ArrayList<>(basis.files().keySet());
    inputs.removeIf(
        path -> !basis.files().get(path).add().get("partitionValues").equals(partition));
    String path = "part-" + world.scheduler.now() + ".parquet";
    byte[] merged = merge(state, inputs);
    store.put(path, merged);
    world.scheduler.pass(world.random.nextBoolean() ? 10 : world.weather.retention() + 1000);

    if (table.latest().files().keySet().containsAll(inputs)) {
      ObjectNode add = JSON.createObjectNode().put("path", path).put("size", merged.length);
      add.put("modificationTime", world.scheduler.now()).set("partitionValues", partition);
      commit("OPTIMIZE", inputs, List.of(add));
    }
  }

  private byte[] merge(TableState state, List<String> inputs) throws IOException {
    ObjectStore scratch = new Bucket(world.scheduler::now).reliable();
    try (DataFiles.Writer writer =
        new ParquetFiles(scratch, Compression.NONE).create(state.definition(), null, 0)) {
      for (String input : inputs) {
        new ParquetFiles(store, Compression.NONE)
            .read(
                state.files().get(input), state.definition().schema(), all -> true, writer::write);
      }
      NewFile file = writer.finish();
      return scratch.read(DataFile.keyOf(file.path())).orElseThrow();
    }
  }

  /** Goes back a few versions, if by every process's clock their files are within the retention. */
  private void restore() throws IOException {
    Commit now = table.latest();
    Commit then = table.at(now.version() - world.random.nextInt(1, 5));
    List<String> removed = new ArrayList<>(now.files().keySet());
    removed.removeAll(then.files().keySet());
    List<String> returning = new ArrayList<>(then.files().keySet());
    returning.removeAll(now.files().keySet());
    long safeSince = world.scheduler.now() + world.weather.skew() - world.weather.retention();
    // A restore would bring erased rows back, or need files that a purge has deleted.
    if (!PersonalData.isOn(world)
        && then.metadata().equals(now.metadata())
        && returning.stream()
            .allMatch(
                path -> newest.get(path).at("/remove/deletionTimestamp").asLong() > safeSince)) {
      commit(
          "RESTORE",
          removed,
          returning.stream().map(path -> then.files().get(path).add()).toList());
    }
  }

  private void commit(String operation, List<String> removed, List<JsonNode> added)
      throws IOException {
    boolean dataChange = operation.equals("RESTORE");
    List<JsonNode> actions = new ArrayList<>();
    for (String path : removed) {
      ObjectNode remove = JSON.createObjectNode().put("path", path).put("dataChange", dataChange);
      actions.add(action("remove", remove.put("deletionTimestamp", world.scheduler.now())));
    }
    for (JsonNode add : added) {
      actions.add(action("add", add.<ObjectNode>deepCopy().put("dataChange", dataChange)));
    }
    commit(operation, actions);
  }

  private void commit(String operation, List<JsonNode> actions) throws IOException {
    JsonNode info = action("commitInfo", JSON.createObjectNode().put("operation", operation));
    String entry =
        info + "\n" + actions.stream().map(action -> action + "\n").collect(Collectors.joining());
    store.putIfAbsent(
        "_delta_log/%020d.json".formatted(table.latest().version() + 1), entry.getBytes(UTF_8));
    world.count("another engine's " + operation);
  }

  private static JsonNode action(String kind, JsonNode body) {
    return JSON.createObjectNode().set(kind, body);
  }
}
