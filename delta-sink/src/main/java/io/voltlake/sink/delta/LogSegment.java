package io.voltlake.sink.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.parquet.JsonRecordReader;
import io.voltlake.sink.parquet.JsonRecordWriter;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** The files that make up one version of a table: a checkpoint, if any, and the entries since. */
public record LogSegment(Optional<Checkpoint> checkpoint, long version) {
  private static final Set<String> KINDS = Set.of("protocol", "metaData", "txn", "add", "remove");

  /** The number of entries that a reader must replay. */
  public long length() {
    return version - firstEntry() + 1;
  }

  long firstEntry() {
    return checkpoint.map(found -> found.version() + 1).orElse(0L);
  }

  /** Visits the keys of the files that are live, or were removed at or after a time. */
  public void filesInUseSince(ObjectStore store, long millis, Consumer<String> keys)
      throws IOException {
    replay(store, millis, action -> filePath(action).map(DataFile::keyOf).ifPresent(keys));
  }

  /** Writes this version's checkpoint, with the tombstones from a time on, and points to it. */
  public Checkpoint writeCheckpoint(ObjectStore store, long tombstonesSince) throws IOException {
    String key = LogFiles.checkpoint(version);
    AtomicLong actions = new AtomicLong();
    long size;
    try (JsonRecordWriter writer = new JsonRecordWriter(store, key, Checkpoint.SCHEMA)) {
      replay(
          store,
          tombstonesSince,
          action -> {
            if (filePath(action).isPresent()) {
              ((ObjectNode) action.elements().next()).put("dataChange", false);
            }
            writer.write(action);
            actions.incrementAndGet();
          });
      size = writer.finish();
    }
    ObjectNode pointer =
        LogFiles.JSON.createObjectNode().put("version", version).put("size", actions.get());
    store.put(LogFiles.LAST_CHECKPOINT, (pointer + "\n").getBytes(UTF_8));
    return Checkpoint.single(version, size);
  }

  /**
   * Visits the newest action on each subject. Memory grows with the entries, not the checkpoint.
   */
  private void replay(ObjectStore store, long tombstonesSince, JsonRecordReader.Visitor visitor)
      throws IOException {
    Set<String> decided = new HashSet<>();
    JsonRecordReader.Visitor unlessExpired =
        action -> {
          if (action
                  .path("remove")
                  .path("deletionTimestamp")
                  .asLong(action.has("remove") ? 0 : Long.MAX_VALUE)
              >= tombstonesSince) {
            visitor.visit(action);
          }
        };
    for (long entry = version; entry >= firstEntry(); entry--) {
      List<JsonNode> actions = LogFiles.actions(store, entry, LogFiles.read(store, entry));
      for (int i = actions.size() - 1; i >= 0; i--) {
        if (KINDS.stream().anyMatch(actions.get(i)::has) && decided.add(subject(actions.get(i)))) {
          unlessExpired.visit(actions.get(i));
        }
      }
    }
    if (checkpoint.isPresent()) {
      checkpoint
          .get()
          .read(
              store,
              KINDS,
              action -> {
                if (!decided.contains(subject(action))) {
                  unlessExpired.visit(action);
                }
              });
    }
  }

  /**
   * What an action is about, such as one file. A later action on a subject replaces earlier ones.
   */
  private static String subject(JsonNode action) {
    return filePath(action)
        .map(path -> "file " + DataFile.keyOf(path))
        .orElseGet(
            () ->
                action.has("txn")
                    ? "txn " + action.get("txn").path("appId").asText()
                    : action.fieldNames().next());
  }

  private static Optional<String> filePath(JsonNode action) {
    return Optional.ofNullable(
        action.path(action.has("add") ? "add" : "remove").path("path").textValue());
  }
}
