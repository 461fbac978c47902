package io.voltlake.sink.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.Rows.Id;
import io.voltlake.sink.parquet.Compression;
import io.voltlake.sink.parquet.ParquetFiles;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Follows the log entry by entry, with a parser of its own, and checks the guarantees at each. */
final class Oracle {
  private static final Pattern ENTRY = Pattern.compile("_delta_log/(\\d+)\\.json");
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Set<Id> delivered = new HashSet<>();
  private final Set<Id> stored = new HashSet<>();
  private final Map<String, List<Id>> live = new HashMap<>();
  private final List<String> violations = new ArrayList<>();
  private long version = -1;
  private long claimedEpoch;
  private String ledger = "";
  private int cleanedEntries;
  private int strayEntries;

  void delivered(List<Id> rows) {
    delivered.addAll(rows);
  }

  void acknowledged(List<Id> rows) {
    require(stored.containsAll(rows), "lost: acknowledged rows are not in the table");
  }

  /** {@code authorsEpoch} is 0 for a guest. */
  void created(String key, byte[] content, long authorsEpoch, ObjectStore store) {
    Matcher entry = ENTRY.matcher(key);
    if (!entry.matches()) {
      return;
    } else if (Long.parseLong(entry.group(1)) != version + 1) {
      strayEntries++; // A sleeper took a version that had been cleaned up. No reader gets to it.
      return;
    }
    version++;
    require(
        authorsEpoch == 0 || authorsEpoch >= claimedEpoch, "zombie: an earlier owner committed");
    claimedEpoch = Math.max(claimedEpoch, authorsEpoch);
    Set<Id> before = new HashSet<>(stored);
    try {
      for (String line : new String(content, UTF_8).lines().toList()) {
        apply(JSON.readTree(line), store);
      }
    } catch (IOException e) {
      require(false, "lost: a committed file cannot be read: " + e.getMessage());
    }
    List<Id> rows = live.values().stream().flatMap(List::stream).toList();
    stored.clear();
    stored.addAll(rows);
    require(stored.size() == rows.size(), "duplicate: a row is stored twice");
    require(stored.containsAll(before), "lost: a commit removed rows");
    require(delivered.containsAll(stored), "phantom: a row was never delivered");
  }

  private void apply(JsonNode action, ObjectStore store) throws IOException {
    if (action.has("add")) {
      String path = action.get("add").get("path").asText();
      List<Id> rows = new ArrayList<>();
      DataFile file = new DataFile(path, null, action.get("add").get("size").asLong(), 0, 0, null);
      new ParquetFiles(store, Compression.NONE)
          .read(
              file,
              IdentityRange.COLUMNS,
              range -> true,
              block -> {
                for (int row = 0; row < block.rows(); row++) {
                  rows.add(
                      new Id(
                          block.column(0).getLong(row),
                          block.column(1).getLong(row),
                          block.column(2).getLong(row)));
                }
              });
      live.put(path, rows);
    } else if (action.has("remove")) {
      require(
          live.remove(action.get("remove").get("path").asText()) != null,
          "a dead file was removed");
    } else if (action.at("/txn/appId").asText().equals("voltlake.ledger")) {
      ledger = "_voltlake/ledger/" + action.at("/txn/version").asLong() + ".json";
      require(store.read(ledger).isPresent(), "a commit points to a deleted ledger");
    }
  }

  void deleted(String key) {
    require(!live.containsKey(key) && !key.equals(ledger), "lost: a live file was deleted");
    cleanedEntries += ENTRY.matcher(key).matches() ? 1 : 0;
  }

  /** Violations are kept rather than thrown, where the code under test could swallow them. */
  void require(boolean holds, String violation) {
    if (!holds) {
      violations.add(violation + " (at version " + version + ")");
    }
  }

  Optional<String> firstViolation() {
    return violations.stream().findFirst();
  }

  Set<Id> stored() {
    return stored;
  }

  Set<String> liveFiles() {
    return live.keySet();
  }

  long version() {
    return version;
  }

  int cleanedEntries() {
    return cleanedEntries;
  }

  int strayEntries() {
    return strayEntries;
  }
}
