package io.voltlake.sink.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Slots;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.parquet.JsonRecordReader;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A checkpoint: the files that together hold a table's state at one version. */
public record Checkpoint(long version, List<ObjectStore.Entry> parts) {
  /** The kinds of action that say what a table is, without its files. */
  static final Set<String> DEFINITION = Set.of("protocol", "metaData", "txn");

  private static final String STRINGS =
      "(MAP) { repeated group key_value { required binary key (STRING); optional binary value (STRING); } }";

  private static final String NAMES =
      "(LIST) { repeated group list { optional binary element (STRING); } }";
  private static final String VECTOR =
      "{ optional binary storageType (STRING); optional binary pathOrInlineDv (STRING); optional int32 offset; optional int32 sizeInBytes; optional int64 cardinality; }";

  /** The Parquet schema of a checkpoint: the actions of protocol (1, 2), plus deletion vectors. */
  static final String SCHEMA =
      """
      message checkpoint {
        optional group txn { optional binary appId (STRING); optional int64 version; optional int64 lastUpdated; }
        optional group add {
          optional binary path (STRING); optional group partitionValues STRINGS
          optional int64 size; optional int64 modificationTime; optional boolean dataChange;
          optional group tags STRINGS optional binary stats (STRING);
          optional group deletionVector VECTOR
        }
        optional group remove {
          optional binary path (STRING); optional int64 deletionTimestamp; optional boolean dataChange;
          optional group deletionVector VECTOR
        }
        optional group metaData {
          optional binary id (STRING); optional binary name (STRING); optional binary description (STRING);
          optional group format { optional binary provider (STRING); optional group options STRINGS }
          optional binary schemaString (STRING);
          optional group partitionColumns NAMES
          optional group configuration STRINGS optional int64 createdTime;
        }
        optional group protocol {
          optional int32 minReaderVersion; optional int32 minWriterVersion;
          optional group readerFeatures NAMES optional group writerFeatures NAMES
        }
      }
      """
          .replace("STRINGS", STRINGS)
          .replace("NAMES", NAMES)
          .replace("VECTOR", VECTOR);

  /** What we need of the statistics that other engines may store as a struct in place of JSON. */
  private static final String PARSED_STATISTICS =
      "optional group stats_parsed { optional int64 numRecords; optional group minValues BOUNDS optional group maxValues BOUNDS }"
          .replace(
              "BOUNDS",
              IdentityRange.COLUMNS.columns().stream()
                  .map(column -> "optional int64 " + column.name() + ";")
                  .collect(Collectors.joining(" ", "{ ", " }")));

  private static final String READ_SCHEMA =
      SCHEMA.replace("optional group add {", "optional group add { " + PARSED_STATISTICS);

  /** A checkpoint of one file. */
  static Checkpoint single(long version, long size) {
    String name = LogFiles.checkpoint(version).substring(LogFiles.DIRECTORY.length() + 1);
    return new Checkpoint(version, List.of(new ObjectStore.Entry(name, false, size, 0)));
  }

  /** Visits the actions of the kinds given, such as {@code add}. */
  void read(ObjectStore store, Set<String> kinds, JsonRecordReader.Visitor visitor)
      throws IOException {
    Set<String> found = new HashSet<>();
    for (ObjectStore.Entry part : parts) {
      JsonRecordReader.read(
          store,
          key(part),
          part.size(),
          READ_SCHEMA,
          kinds,
          action -> {
            if (action.get("add") instanceof ObjectNode add) {
              JsonNode parsed = add.remove("stats_parsed");
              if (parsed != null && !add.hasNonNull("stats")) {
                add.put("stats", parsed.toString());
              }
            } else if (action.path("txn").path("appId").asText().equals(Slots.EPOCH)) {
              found.add(Slots.EPOCH);
            } else if (action.path("metaData").path("configuration").has(TableDefinition.FORMAT)) {
              found.add(TableDefinition.FORMAT);
            }
            action.fieldNames().forEachRemaining(found::add);
            visitor.visit(action);
          });
    }
    if (kinds.containsAll(DEFINITION)) {
      checkComplete(store, found);
    }
  }

  /**
   * Every commit of ours states its epoch, so a checkpoint without one has dropped our progress.
   */
  private void checkComplete(ObjectStore store, Set<String> found) throws Refusal {
    String where = store.uri(key(parts.get(0)));
    if (!found.contains("protocol") || !found.contains("metaData")) {
      throw Refusal.incompatible(
          where + ": this checkpoint has no protocol or metadata. Restore the log from a backup.");
    } else if (found.contains(TableDefinition.FORMAT) && !found.contains(Slots.EPOCH)) {
      throw Refusal.incompatible(
          where
              + ": another engine left Voltlake's txn actions out of this checkpoint, and repeats cannot be found without them. Restore the older log from a backup, or give the stream another table.name.");
    }
  }

  private static String key(ObjectStore.Entry part) {
    return LogFiles.DIRECTORY + "/" + part.name();
  }

  long writtenMillis() {
    return parts.stream().mapToLong(ObjectStore.Entry::modifiedMillis).max().orElseThrow();
  }
}
