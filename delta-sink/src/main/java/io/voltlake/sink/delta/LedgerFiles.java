package io.voltlake.sink.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.commit.Ledger;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Run;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Ledgers as immutable JSON files. An id starts with the time at which its file was created. */
public final class LedgerFiles {
  public static final String DIRECTORY = "_voltlake/ledger";

  private static final int RANDOM_BITS = 20;
  private static final Pattern NAME = Pattern.compile("(\\d{1,19})\\.json");

  private LedgerFiles() {}

  public static String key(long id) {
    return DIRECTORY + "/" + id + ".json";
  }

  /** When the ledger with this file name was created. */
  public static OptionalLong createdMillis(String name) {
    Matcher parts = NAME.matcher(name);
    return parts.matches()
        ? OptionalLong.of(Long.parseUnsignedLong(parts.group(1)) >>> RANDOM_BITS)
        : OptionalLong.empty();
  }

  static long write(ObjectStore store, Ledger ledger, long createdMillis) throws IOException {
    ObjectNode json = LogFiles.JSON.createObjectNode().put("format", 1);
    ObjectNode partitions = json.putObject("partitions");
    ledger
        .partitions()
        .forEach(
            (partition, runs) -> {
              ArrayNode list = partitions.putArray(partition.toString());
              runs.forEach(
                  run ->
                      list.addObject()
                          .put("first", run.first())
                          .put("last", run.last())
                          .put("earliest", run.earliest())
                          .put("latest", run.latest())
                          .put("missing", run.missing()));
            });
    byte[] bytes = LogFiles.JSON.writeValueAsBytes(json);
    long id;
    do {
      id = createdMillis << RANDOM_BITS | ThreadLocalRandom.current().nextInt(1, 1 << RANDOM_BITS);
    } while (!store.putIfAbsent(key(id), bytes));
    return id;
  }

  static Ledger read(ObjectStore store, long id) throws IOException {
    String advice =
        "Repeats cannot be found without it: restore it from a backup, and copy _voltlake whenever you copy a table.";
    byte[] bytes =
        store
            .read(key(id))
            .orElseThrow(
                () ->
                    new NoSuchFileException(
                        store.uri(key(id)), null, "the table's ledger is missing. " + advice));
    Map<Long, List<Run>> partitions = new HashMap<>();
    try {
      LogFiles.JSON
          .readTree(bytes)
          .required("partitions")
          .forEachEntry(
              (partition, runs) ->
                  partitions.put(
                      Long.valueOf(partition), runs.valueStream().map(LedgerFiles::run).toList()));
    } catch (IOException | IllegalArgumentException malformed) {
      throw Refusal.incompatible(store.uri(key(id)) + ": the table's ledger is damaged. " + advice);
    }
    return new Ledger(partitions);
  }

  private static Run run(JsonNode run) {
    ToLongFunction<String> field = name -> Long.parseLong(run.required(name).asText());
    return new Run(
        field.applyAsLong("first"),
        field.applyAsLong("last"),
        field.applyAsLong("earliest"),
        field.applyAsLong("latest"),
        field.applyAsLong("missing"));
  }
}
