package io.voltlake.sink.delta;

import static com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES;
import static com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES;
import static com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES;
import static com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.commit.Ledger;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Run;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Ledgers as immutable JSON files. An id starts with the time at which its file was created. */
public final class LedgerFiles {
  public static final String DIRECTORY = "_voltlake/ledger";

  private static final int RANDOM_BITS = 20;
  private static final Pattern NAME = Pattern.compile("(\\d{1,19})\\.json");

  private static final ObjectReader READER =
      LogFiles.JSON
          .readerFor(Stored.class)
          .with(
              FAIL_ON_MISSING_CREATOR_PROPERTIES,
              FAIL_ON_NULL_CREATOR_PROPERTIES,
              FAIL_ON_NULL_FOR_PRIMITIVES)
          .without(FAIL_ON_UNKNOWN_PROPERTIES);

  /** A ledger file, as docs/format.md describes it. */
  private record Stored(int format, Map<Long, List<Run>> partitions) {}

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
    byte[] bytes = LogFiles.JSON.writeValueAsBytes(new Stored(1, ledger.partitions()));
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
    try {
      JsonNode json = LogFiles.JSON.readTree(bytes);
      for (JsonNode run : json.findParents("missing")) {
        ((ObjectNode) run).put("deleted", run.path("deleted").asLong()); // Older ledgers lack it.
      }
      return new Ledger(READER.<Stored>readValue(json).partitions());
    } catch (IOException | RuntimeException malformed) {
      throw Refusal.incompatible(store.uri(key(id)) + ": the table's ledger is damaged. " + advice);
    }
  }
}
