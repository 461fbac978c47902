package io.voltlake.system.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.storage.ObjectStore;
import io.voltlake.system.Site;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A table's log as plain JSON, to see who wrote what and to commit as another engine would. */
final class RawLog {
  static final ObjectMapper JSON = new ObjectMapper();

  private final ObjectStore table;

  RawLog(ObjectStore table) {
    this.table = table;
  }

  static String key(long version, String suffix) {
    return String.format(Locale.ROOT, "_delta_log/%020d.%s", version, suffix);
  }

  /** The text of every entry, in order. */
  List<String> entries() throws IOException {
    List<String> entries = new ArrayList<>();
    while (true) {
      Optional<byte[]> entry = table.read(key(entries.size(), "json"));
      if (entry.isEmpty()) {
        return entries;
      }
      entries.add(new String(entry.get(), UTF_8));
    }
  }

  /** The body of every action of one kind, oldest first. */
  List<ObjectNode> actions(String kind) throws IOException {
    List<ObjectNode> found = new ArrayList<>();
    for (String line : String.join("\n", entries()).lines().toList()) {
      if (JSON.readTree(line).get(kind) instanceof ObjectNode action) {
        found.add(action);
      }
    }
    return found;
  }

  /** The epoch that each of Voltlake's commits states. */
  List<Long> epochs() throws IOException {
    return actions("txn").stream()
        .filter(txn -> txn.path("appId").asText().equals("voltlake.epoch"))
        .map(txn -> txn.path("version").asLong())
        .toList();
  }

  /** Appends an entry with put-if-absent. */
  void append(List<String> actions) throws IOException {
    byte[] entry = (String.join("\n", actions) + "\n").getBytes(UTF_8);
    Site.patiently().until(() -> table.putIfAbsent(key(entries().size(), "json"), entry));
  }
}
