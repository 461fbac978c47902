package io.voltlake.sink.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.delta.standalone.Operation;
import io.voltlake.sink.commit.Change;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DeletionVector;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.commit.Protocol;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the log entry of one commit, and stores it unless another has its version. */
final class EntryWriter {
  static final String ENGINE = "Voltlake/";
  static final String VERSION =
      Objects.requireNonNullElse(EntryWriter.class.getPackage().getImplementationVersion(), "dev");

  /**
   * A downgrade does not count as a commit of ours. Ours would say that we have recorded any rows
   * that the other engine deleted, and that is left to the next real one.
   */
  static final String DOWNGRADING_ENGINE = "Voltlake-downgrade/";

  private final ObjectStore store;
  private final LogState state;
  private final Change change;
  private final long nowMillis;
  private final List<JsonNode> actions = new ArrayList<>();

  private EntryWriter(ObjectStore store, LogState state, Change change, long nowMillis) {
    this.store = store;
    this.state = state;
    this.change = change;
    this.nowMillis = nowMillis;
  }

  /**
   * The entry written, or empty if another has its version. A change to an existing table's
   * definition goes through delta-standalone, which checks that the old files still fit it.
   */
  static Optional<byte[]> commit(ObjectStore store, LogState state, Change change, long nowMillis)
      throws IOException {
    EntryWriter writer = new EntryWriter(store, state, change, nowMillis);
    return state.version() >= 0 && writer.redefines() && !writer.downgrades() && !writer.marksRows()
        ? new StandaloneWriter(store, state).commit(change, nowMillis)
        : writer.write();
  }

  private boolean redefines() {
    return !state.table().map(TableState::definition).equals(Optional.of(change.definition()));
  }

  /** Whether the table has deletion vectors, or is about to. The library knows none. */
  private boolean marksRows() {
    return state.protocol().path("minWriterVersion").asInt() == 7
        || isOn(change.definition(), Protocol.VECTORS_ENABLED);
  }

  private static boolean isOn(TableDefinition table, String property) {
    return Boolean.parseBoolean(table.properties().get(property));
  }

  private Optional<byte[]> write() throws IOException {
    checkAllowed();
    describe();
    if (downgrades()
        ? !change.definition().properties().containsKey(Protocol.VECTORS_ENABLED)
        : state.version() < 0 && !marksRows()) {
      action("protocol").put("minReaderVersion", 1).put("minWriterVersion", 2);
    } else if (downgrades()) {
      requireVectorsAnd(Stream.empty());
    } else if (marksRows() && features().noneMatch(Protocol.VECTORS::equals)) {
      requireVectorsAnd(features());
    }
    if (redefines()) {
      redefine();
    }
    new TreeMap<>(change.slots())
        .forEach((name, value) -> action("txn").put("appId", name).put("version", value));
    change.removed().forEach(this::remove);
    Map<String, DeletionVector> marked = new TreeMap<>(change.marked());
    change.added().forEach(file -> add(file, marked.remove(file.path())));
    marked.forEach(this::mark);
    byte[] entry =
        actions.stream().map(action -> action + "\n").collect(Collectors.joining()).getBytes(UTF_8);
    return store.putIfAbsent(LogFiles.entry(state.version() + 1), entry)
        ? Optional.of(entry)
        : Optional.empty();
  }

  private boolean downgrades() {
    return change.purpose() == Change.Purpose.DOWNGRADE;
  }

  private Stream<String> features() {
    return state.table().stream().flatMap(table -> table.features().stream());
  }

  private void requireVectorsAnd(Stream<String> writerFeatures) {
    ObjectNode protocol = action("protocol").put("minReaderVersion", 3).put("minWriterVersion", 7);
    protocol.putArray("readerFeatures").add(Protocol.VECTORS);
    Stream.concat(writerFeatures, Stream.of(Protocol.VECTORS))
        .forEach(protocol.putArray("writerFeatures")::add);
  }

  private void checkAllowed() throws Refusal {
    if (!change.marked().isEmpty() && !marksRows()) {
      throw new IllegalArgumentException("rows are marked in a table without deletion vectors");
    } else if (isOn(change.definition(), "delta.appendOnly")
        && change.changesData()
        && !(change.removed().isEmpty() && change.marked().isEmpty())) {
      throw Refusal.incompatible(
          store.uri("") + ": delta.appendOnly forbids removing rows. Unset that table property.");
    }
  }

  private void describe() {
    ObjectNode info =
        action("commitInfo")
            .put("timestamp", nowMillis)
            .put("operation", operationName(change.purpose()).toString())
            .put("isBlindAppend", change.removed().isEmpty() && change.marked().isEmpty())
            .put("engineInfo", (downgrades() ? DOWNGRADING_ENGINE : ENGINE) + VERSION);
    info.putObject("operationParameters")
        .put("purpose", change.purpose().name().toLowerCase(Locale.ROOT));
    if (state.version() >= 0) {
      info.put("readVersion", state.version());
    }
  }

  /** Delta has no names for our purposes, so a parameter tells those. */
  static Operation.Name operationName(Change.Purpose purpose) {
    return switch (purpose) {
      case CREATE -> Operation.Name.CREATE_TABLE;
      case APPEND -> Operation.Name.STREAMING_UPDATE;
      case MIRROR -> Operation.Name.MERGE;
      case RETRACT, ERASE, EXPIRE -> Operation.Name.DELETE;
      case REVISE, HASH -> Operation.Name.UPDATE;
      case MIGRATE -> Operation.Name.CHANGE_COLUMN;
      case CLAIM, COMPACT, VACUUM, DOWNGRADE -> Operation.Name.MANUAL_UPDATE;
    };
  }

  private void redefine() throws IOException {
    ObjectNode metadata = action("metaData");
    if (state.metadata() instanceof ObjectNode current) {
      metadata.setAll(current);
    } else {
      metadata.put("id", UUID.randomUUID().toString()).put("createdTime", nowMillis);
      metadata.putObject("format").put("provider", "parquet").putObject("options");
    }
    TableDefinition definition = change.definition();
    metadata.put("schemaString", DeltaTypes.schemaJson(definition, state.metadata()));
    definition.partitionColumns().forEach(metadata.putArray("partitionColumns")::add);
    definition.properties().forEach(metadata.putObject("configuration")::put);
  }

  /** Delta tells files apart by path and vector, so a removal names the vector too. */
  private void remove(DataFile file) {
    ObjectNode remove =
        file("remove", file.path(), file.partitionValue(), file.size())
            .put("deletionTimestamp", nowMillis)
            .put("extendedFileMetadata", true);
    FileAction.putVector(remove, file.deletionVector());
  }

  /** A live file gets a new vector by being removed and added again. */
  private void mark(String path, DeletionVector vector) {
    DataFile file = requireNonNull(state.table().orElseThrow().files().get(DataFile.keyOf(path)));
    String statistics = state.statisticsOf(file).orElse("{\"numRecords\":" + file.rows() + "}");
    remove(file);
    add(
        new NewFile(
            file.path(),
            file.partitionValue(),
            file.size(),
            file.createdMillis(),
            file.rows(),
            statistics),
        vector);
  }

  private void add(NewFile file, @Nullable DeletionVector vector) {
    ObjectNode add =
        file("add", file.path(), file.partitionValue(), file.size())
            .put("modificationTime", file.createdMillis())
            .put("stats", vector == null ? file.statistics() : asOuterBounds(file.statistics()));
    FileAction.putVector(add, vector);
  }

  /**
   * Statistics describe marked rows too, so readers must not take them for the exact minimum and
   * maximum. They are edited as text, because parsing would round their decimals.
   */
  private static String asOuterBounds(String statistics) {
    return statistics
        .replaceFirst("\"tightBounds\"\\s*:\\s*\\w+\\s*,|,\\s*\"tightBounds\"\\s*:\\s*\\w+", "")
        .replaceFirst("}\\s*$", ",\"tightBounds\":false}");
  }

  private ObjectNode file(String kind, String path, @Nullable String partitionValue, long size) {
    ObjectNode file =
        action(kind).put("path", path).put("size", size).put("dataChange", change.changesData());
    ObjectNode values = file.putObject("partitionValues");
    change.definition().partitionColumns().forEach(column -> values.put(column, partitionValue));
    return file;
  }

  private ObjectNode action(String kind) {
    ObjectNode action = LogFiles.JSON.createObjectNode();
    actions.add(action);
    return action.putObject(kind);
  }
}
