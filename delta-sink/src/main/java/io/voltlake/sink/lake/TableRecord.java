package io.voltlake.sink.lake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.util.Optional;

/**
 * What the lake remembers of a table. It is kept outside the table's directory, so it outlasts the
 * table's removal.
 *
 * @param stream as {@link TableId#name} gives it
 * @param id the table's id in its Delta metadata
 * @param version a version that the table has reached, or -1 if no table is expected
 * @param accepted when an operator last accepted a loss, in milliseconds, or 0. A record with a
 *     later time overrules what a running process remembers
 */
record TableRecord(String stream, String id, long version, long accepted) {
  static final String DIRECTORY = "_voltlake/tables";

  private static final ObjectMapper JSON = new ObjectMapper();

  static String key(String name) {
    return DIRECTORY + "/" + name + ".json";
  }

  /** The record under this key, or one that expects nothing if there is none. */
  static TableRecord read(ObjectStore lake, String key) throws IOException {
    Optional<byte[]> bytes = lake.read(key);
    if (bytes.isEmpty()) {
      return new TableRecord("", "", -1, 0);
    }
    try {
      JsonNode json = JSON.readTree(bytes.get());
      return new TableRecord(
          json.required("stream").asText(),
          json.required("id").asText(),
          json.required("version").asLong(),
          json.required("accepted").asLong());
    } catch (IOException | IllegalArgumentException damaged) {
      throw Refusal.incompatible(
          lake.uri(key) + ": the lake's record of this table is damaged. Delete that file.");
    }
  }

  void write(ObjectStore lake, String key) throws IOException {
    JsonNode json =
        JSON.createObjectNode()
            .put("stream", stream)
            .put("id", id)
            .put("version", version)
            .put("accepted", accepted);
    lake.put(key, json.toString().getBytes(UTF_8));
  }

  static TableRecord of(TableId name, Optional<TableState> table, long accepted) {
    return new TableRecord(
        name.name(),
        table.map(TableState::id).orElse(""),
        table.map(TableState::version).orElse(-1L),
        accepted);
  }

  /** How the table falls short of this record, if it does. */
  Optional<String> loss(Optional<TableState> table) {
    if (version < 0) {
      return Optional.empty();
    } else if (table.isEmpty()) {
      return Optional.of(
          "the table was removed, or its mount is away; it had reached version " + version);
    } else if (!table.get().id().equals(id)) {
      return Optional.of(
          "the table was replaced by another; its id was %s and is now %s"
              .formatted(id, table.get().id()));
    } else if (table.get().version() < version) {
      return Optional.of(
          "the table's log is shorter than it was; it had reached version %d and now ends at %d"
              .formatted(version, table.get().version()));
    }
    return Optional.empty();
  }

  /** The refusal for a table that falls short of this record. */
  Optional<Refusal> refusal(String location, Optional<TableState> table) {
    return loss(table)
        .map(
            loss ->
                Refusal.incompatible(
                    "%s: %s. Put it back, and the stream goes on by itself. Or, to %s without the rows that it has lost, run: voltlake accept %s"
                        .formatted(
                            location,
                            loss,
                            table.isEmpty() ? "begin it again" : "go on",
                            TableId.of(stream).stream())));
  }
}
