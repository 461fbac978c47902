package io.voltlake.sink.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.parquet.JsonRecordReader;
import io.voltlake.sink.parquet.JsonRecordWriter;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files that make up one version of a table: a checkpoint, if any, and the entries since.
 *
 * @param inMemory an entry by its version, if it need not be read from the store
 */
public record LogSegment(
    Optional<Checkpoint> checkpoint, long version, LongFunction<Optional<byte[]>> inMemory) {
  private static final Logger LOG = LoggerFactory.getLogger(LogSegment.class);
  private static final Set<String> KINDS = Set.of("protocol", "metaData", "txn", "add", "remove");
  private static final int SMALL_LENGTH = 1000;
  private static final long SMALL_CHECKPOINT_BYTES = 128 << 10;

  public LogSegment(Optional<Checkpoint> checkpoint, long version) {
    this(checkpoint, version, entry -> Optional.empty());
  }

  /** Whether replaying it takes little heap, so that many such may be replayed at once. */
  public boolean isSmall() {
    return length() <= SMALL_LENGTH
        && checkpoint.stream()
                .flatMap(found -> found.parts().stream())
                .mapToLong(ObjectStore.Entry::size)
                .sum()
            <= SMALL_CHECKPOINT_BYTES;
  }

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
    files(
        store,
        file -> {
          if (file.isInUseSince(millis)) {
            file.keys().forEach(keys);
          }
        });
  }

  /** Visits the live files and the tombstones, perhaps more than once. */
  public void files(ObjectStore store, Consumer<FileAction> visitor) throws IOException {
    withAnyCheckpoint(
        store,
        segment -> {
          segment.replay(store, action -> FileAction.of(action).ifPresent(visitor));
          return segment;
        });
  }

  /** Writes this version's checkpoint, with the tombstones from a time on, and points to it. */
  public Checkpoint writeCheckpoint(ObjectStore store, long tombstonesSince) throws IOException {
    return withAnyCheckpoint(store, segment -> segment.write(store, tombstonesSince));
  }

  private interface Work<T> {
    T run(LogSegment segment) throws IOException;
  }

  /**
   * Does some work on this version. Another engine may have replaced our checkpoint, or written a
   * newer one and deleted what came before, so on a failure the log's other checkpoints are tried.
   */
  private <T> T withAnyCheckpoint(ObjectStore store, Work<T> work) throws IOException {
    try {
      return work.run(this);
    } catch (IOException failure) {
      LogListing listing = LogListing.of(store, 0);
      for (Checkpoint other : listing.alternatives(checkpoint, version)) {
        try {
          return work.run(new LogSegment(Optional.of(other), version, inMemory));
        } catch (IOException again) {
          LOG.debug("The checkpoint of version {} does not help", other.version(), again);
        }
      }
      if (failure instanceof NoSuchFileException && listing.newestCheckpoint() > version) {
        throw new IOException(
            store.uri(LogFiles.DIRECTORY)
                + ": the log was cleaned up while it was read. Try again.",
            failure);
      }
      throw failure;
    }
  }

  private Checkpoint write(ObjectStore store, long tombstonesSince) throws IOException {
    String key = LogFiles.checkpoint(version);
    AtomicLong actions = new AtomicLong();
    long size;
    try (JsonRecordWriter writer = new JsonRecordWriter(store, key, Checkpoint.SCHEMA)) {
      replay(
          store,
          action -> {
            Optional<FileAction> file = FileAction.of(action);
            if (file.isPresent()) {
              if (!file.get().isInUseSince(tombstonesSince)) {
                return;
              }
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
  private void replay(ObjectStore store, JsonRecordReader.Visitor visitor) throws IOException {
    Set<String> decided = new HashSet<>();
    for (long entry = version; entry >= firstEntry(); entry--) {
      List<JsonNode> actions = LogFiles.actions(store, entry, read(store, entry));
      for (int i = actions.size() - 1; i >= 0; i--) {
        if (KINDS.stream().anyMatch(actions.get(i)::has) && decided.add(subject(actions.get(i)))) {
          visitor.visit(actions.get(i));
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
                  visitor.visit(action);
                }
              });
    }
  }

  /** The newest entry always comes from the store, so a log that is gone gets no checkpoint. */
  private byte[] read(ObjectStore store, long entry) throws IOException {
    Optional<byte[]> known = entry == version ? Optional.empty() : inMemory.apply(entry);
    return known.isPresent() ? known.get() : LogFiles.read(store, entry);
  }

  /**
   * What an action is about, such as one file. A later action on a subject replaces earlier ones.
   */
  private static String subject(JsonNode action) {
    return FileAction.of(action)
        .map(file -> "file " + file.identity())
        .orElseGet(
            () ->
                action.has("txn")
                    ? "txn " + action.get("txn").path("appId").asText()
                    : action.fieldNames().next());
  }
}
