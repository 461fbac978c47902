package io.voltlake.sink.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names and bytes of the files in a table's log. */
public final class LogFiles {
  public static final String DIRECTORY = "_delta_log";
  static final String LAST_CHECKPOINT = DIRECTORY + "/_last_checkpoint";
  static final ObjectMapper JSON = new ObjectMapper();

  private static final Pattern VERSIONED = Pattern.compile("(0\\d{19})\\..+");

  private LogFiles() {}

  /** How the names of a version's files start. */
  static String prefix(long version) {
    return String.format(Locale.ROOT, "%020d", version);
  }

  static String entry(long version) {
    return DIRECTORY + "/" + prefix(version) + ".json";
  }

  static String checkpoint(long version) {
    return DIRECTORY + "/" + prefix(version) + ".checkpoint.parquet";
  }

  /** The version that a file in the log belongs to. */
  static OptionalLong versionOf(String name) {
    Matcher parts = VERSIONED.matcher(name);
    return parts.matches() ? OptionalLong.of(Long.parseLong(parts.group(1))) : OptionalLong.empty();
  }

  /** An entry that must exist. */
  static byte[] read(ObjectStore store, long version) throws IOException {
    return store
        .read(entry(version))
        .orElseThrow(
            () ->
                new NoSuchFileException(
                    store.uri(entry(version)),
                    null,
                    "this log entry is missing. If that lasts, restore it from a backup."));
  }

  /** An entry's actions, one for each line. */
  static List<JsonNode> actions(ObjectStore store, long version, byte[] entry) throws IOException {
    List<JsonNode> actions;
    try {
      actions = JSON.readerFor(JsonNode.class).<JsonNode>readValues(entry).readAll();
    } catch (IOException | RuntimeException malformed) {
      actions = List.of();
    }
    if (actions.isEmpty() || !actions.stream().allMatch(JsonNode::isObject)) {
      throw Refusal.incompatible(
          store.uri(entry(version))
              + ": this log entry is empty or damaged, so the table's content is unknown. Restore it from a backup.");
    }
    // Some writers spell out every kind of action on each line, with null for all but one.
    actions.forEach(action -> ((ObjectNode) action).removeNulls());
    return actions;
  }
}
