package io.voltlake.sink.delta;

import com.fasterxml.jackson.databind.JsonNode;
import io.voltlake.sink.commit.Constraints;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Slots;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A table's state, built by applying a checkpoint and then entries in order. */
final class LogState {
  private static final Logger LOG = LoggerFactory.getLogger(LogState.class);

  private final ObjectStore store;
  private final Map<String, DataFile> files = new LinkedHashMap<>();
  private final Map<String, String> statistics = new HashMap<>();
  private final Map<String, Long> slots = new HashMap<>();
  private final RecentEntries recent = new RecentEntries();
  private JsonNode metadata = LogFiles.JSON.missingNode();
  private JsonNode protocol = LogFiles.JSON.missingNode();
  private @Nullable TableDefinition definition;
  private Constraints constraints = Constraints.NONE;
  private Optional<Checkpoint> checkpoint = Optional.empty();
  private Optional<String> foreignChange = Optional.empty();
  private long version = -1;
  private long lastDowngrade = -1;
  private long committedMillis;
  private byte[] head = new byte[0];

  /** The state of a table that does not exist. */
  LogState(ObjectStore store) {
    this.store = store;
  }

  /** The state at a checkpoint. */
  static LogState at(ObjectStore store, Checkpoint checkpoint) throws IOException {
    LogState state = new LogState(store);
    checkpoint.read(store, Checkpoint.DEFINITION, state::apply);
    if (state.tracksFiles()) {
      checkpoint.read(store, Set.of("add"), state::apply);
    }
    state.checkpoint = Optional.of(checkpoint);
    // The checkpoint's own entry adds nothing to it, but it is what the next commit builds on.
    Optional<byte[]> entry = store.read(LogFiles.entry(checkpoint.version()));
    state.version = checkpoint.version() - (entry.isPresent() ? 1 : 0);
    state.committedMillis = checkpoint.writtenMillis();
    if (entry.isPresent()) {
      state.applyNext(entry.get());
    }
    return state;
  }

  /** Applies the next entry. If this throws, the state must be discarded. */
  Authorship applyNext(byte[] entry) throws IOException {
    List<JsonNode> actions = LogFiles.actions(store, version + 1, entry);
    // Metadata goes first, since it decides whether files are tracked.
    for (JsonNode action :
        actions.stream().sorted(Comparator.comparing(each -> !each.has("metaData"))).toList()) {
      apply(action);
    }
    version++;
    head = entry;
    if (definition == null || protocol.isMissingNode()) {
      throw Refusal.incompatible(
          store.uri(LogFiles.entry(version))
              + ": the log has no protocol or metadata. Restore it from a backup.");
    }
    Authorship author = Authorship.of(version, actions);
    if (author.ours()) {
      foreignChange = Optional.empty();
    } else if (author.downgrade()) {
      lastDowngrade = version;
    } else if (author.changesData()) {
      noteForeignChange(author.description());
    }
    return author;
  }

  /** {@code who} is followed in messages by "changed the table's data". */
  void noteForeignChange(String who) {
    foreignChange = Optional.of(who);
  }

  /** We load no file list for a table that is not ours, since it may be of any size. */
  private boolean tracksFiles() {
    return definition != null && (definition.isOurs() || slots.containsKey(Slots.EPOCH));
  }

  private void apply(JsonNode action) throws IOException {
    if (action.has("add") && tracksFiles()) {
      DataFile file = dataFile(action.get("add"));
      files.put(file.key(), file);
      if (mayMarkRows() && file.rows() > 0) {
        statistics.put(file.key(), action.get("add").path("stats").asText());
      }
    } else if (action.has("remove")) {
      FileAction.of(action).ifPresent(this::remove);
    } else if (action.has("txn")) {
      slots.put(
          action.get("txn").path("appId").asText(), action.get("txn").path("version").asLong());
    } else if (action.has("metaData")) {
      metadata = action.get("metaData");
      definition = DeltaTypes.definition(metadata);
      constraints = DeltaTypes.constraints(metadata);
    } else if (action.has("protocol")) {
      protocol = action.get("protocol");
    } else if (action.has("commitInfo")) {
      committedMillis = action.get("commitInfo").path("timestamp").asLong(committedMillis);
    }
  }

  /** An entry that gives a file a new vector may add the new pair before it removes the old. */
  private void remove(FileAction removal) {
    DataFile live = files.get(removal.key());
    if (live != null
        && FileAction.identity(live.key(), live.deletionVector()).equals(removal.identity())) {
      files.remove(removal.key());
      statistics.remove(removal.key());
    }
  }

  /** A stream's table never has deletion vectors, and is too large to keep all its statistics. */
  private boolean mayMarkRows() {
    return definition != null
        && !TableId.Kind.STREAM.label().equals(definition.properties().get(TableDefinition.KIND));
  }

  /** A live file's statistics as the log has them, for adding it again with a new vector. */
  Optional<String> statisticsOf(DataFile file) {
    return Optional.ofNullable(statistics.get(file.key()));
  }

  private static DataFile dataFile(JsonNode add) {
    JsonNode statistics = statistics(add);
    return new DataFile(
        add.path("path").asText(),
        add.path("partitionValues")
            .valueStream()
            .map(value -> value.asText(""))
            .filter(value -> !value.isEmpty())
            .findAny()
            .orElse(null),
        add.path("size").asLong(),
        add.path("modificationTime").asLong(),
        statistics.path("numRecords").asLong(),
        IdentityRange.of(
            column -> bound(statistics.path("minValues").path(column.name()), 0),
            // Other engines cut a maximum down to its millisecond.
            column -> bound(statistics.path("maxValues").path(column.name()), 999)),
        FileAction.vectorOf(add));
  }

  private static JsonNode statistics(JsonNode add) {
    try {
      return LogFiles.JSON.readTree(add.path("stats").asText(""));
    } catch (IOException malformed) {
      LOG.debug("{} has unreadable statistics", add.path("path"), malformed);
      return LogFiles.JSON.missingNode();
    }
  }

  private static OptionalLong bound(JsonNode value, long extraMicros) {
    if (!value.isTextual()) {
      return value.isIntegralNumber() ? OptionalLong.of(value.asLong()) : OptionalLong.empty();
    }
    try {
      return OptionalLong.of(
          OffsetDateTime.parse(value.asText()).toInstant().toEpochMilli() * 1000 + extraMicros);
    } catch (DateTimeParseException unknownForm) {
      return OptionalLong.empty();
    }
  }

  Optional<TableState> table() {
    return Optional.ofNullable(definition)
        .map(
            found ->
                new TableState(
                    version,
                    committedMillis,
                    protocol.path("minReaderVersion").asInt(),
                    protocol.path("minWriterVersion").asInt(),
                    found,
                    Collections.unmodifiableMap(files),
                    Collections.unmodifiableMap(slots),
                    foreignChange,
                    metadata.path("id").asText(),
                    constraints,
                    protocol.path("writerFeatures").valueStream().map(JsonNode::asText).toList()));
  }

  LogSegment segment() {
    return new LogSegment(checkpoint, version, recent);
  }

  /** Keeps the newest entry in memory until a checkpoint covers it. */
  void keepHead() {
    recent.add(version, head);
  }

  boolean isDowngradedSinceCheckpoint() {
    return lastDowngrade >= segment().firstEntry();
  }

  void adopt(Checkpoint newer) {
    if (newer.version() >= segment().firstEntry() && newer.version() <= version) {
      recent.forget(segment().firstEntry(), newer.version());
      checkpoint = Optional.of(newer);
    }
  }

  long version() {
    return version;
  }

  /** The bytes of the newest entry; none if only its checkpoint is left. */
  byte[] head() {
    return head;
  }

  /** The newest {@code protocol} action. */
  JsonNode protocol() {
    return protocol;
  }

  /** The newest {@code metaData} action. */
  JsonNode metadata() {
    return metadata;
  }
}
