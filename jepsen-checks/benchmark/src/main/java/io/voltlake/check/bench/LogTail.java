package io.voltlake.check.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.check.table.TableLocation;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Follows a table's log entry by entry, which costs too little to disturb a measurement. */
final class LogTail {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final TableLocation table;
  private long nextVersion;
  private long rows;

  /**
   * A commit, when it was first seen, the files of new rows that it added and the slots that it
   * set.
   */
  record Commit(long version, Instant seen, Set<String> files, Map<String, Long> slots) {}

  LogTail(TableLocation table) {
    this.table = table;
  }

  /** The commits since the last call. */
  List<Commit> poll() {
    List<Commit> commits = new ArrayList<>();
    try {
      while (true) {
        commits.add(read(nextVersion));
        nextVersion++;
      }
    } catch (FileNotFoundException noMore) {
      return commits;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** How many rows had been committed at the last poll. */
  long rows() {
    return rows;
  }

  private Commit read(long version) throws IOException {
    Set<String> files = new HashSet<>();
    Map<String, Long> slots = new HashMap<>();
    try (InputStream entry = table.open("_delta_log/%020d.json".formatted(version));
        MappingIterator<JsonNode> actions = JSON.readerFor(JsonNode.class).readValues(entry)) {
      Instant seen = Instant.now();
      while (actions.hasNextValue()) {
        JsonNode action = actions.nextValue();
        if (action.has("txn")) {
          slots.put(action.at("/txn/appId").asText(), action.at("/txn/version").asLong());
        }
        JsonNode add = action.path("add");
        if (add.path("dataChange").asBoolean()) {
          files.add(URI.create(add.path("path").asText()).getPath());
          rows += JSON.readTree(add.path("stats").asText()).path("numRecords").asLong();
        }
      }
      return new Commit(version, seen, files, slots);
    }
  }
}
