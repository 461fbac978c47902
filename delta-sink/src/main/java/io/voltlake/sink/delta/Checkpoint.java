package io.voltlake.sink.delta;

import io.voltlake.sink.parquet.JsonRecordReader;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** A checkpoint: the files that together hold a table's state at one version. */
public record Checkpoint(long version, List<ObjectStore.Entry> parts) {
  private static final String STRINGS =
      "(MAP) { repeated group key_value { required binary key (STRING); optional binary value (STRING); } }";

  /** The actions of protocol (1, 2). */
  static final String SCHEMA =
      """
      message checkpoint {
        optional group txn { optional binary appId (STRING); optional int64 version; optional int64 lastUpdated; }
        optional group add {
          optional binary path (STRING); optional group partitionValues STRINGS
          optional int64 size; optional int64 modificationTime; optional boolean dataChange;
          optional group tags STRINGS optional binary stats (STRING);
        }
        optional group remove { optional binary path (STRING); optional int64 deletionTimestamp; optional boolean dataChange; }
        optional group metaData {
          optional binary id (STRING); optional binary name (STRING); optional binary description (STRING);
          optional group format { optional binary provider (STRING); optional group options STRINGS }
          optional binary schemaString (STRING);
          optional group partitionColumns (LIST) { repeated group list { optional binary element (STRING); } }
          optional group configuration STRINGS optional int64 createdTime;
        }
        optional group protocol { optional int32 minReaderVersion; optional int32 minWriterVersion; }
      }
      """
          .replace("STRINGS", STRINGS);

  /** A checkpoint of one file. */
  static Checkpoint single(long version, long size) {
    String name = LogFiles.checkpoint(version).substring(LogFiles.DIRECTORY.length() + 1);
    return new Checkpoint(version, List.of(new ObjectStore.Entry(name, false, size, 0)));
  }

  /** Visits the actions of the kinds given, such as {@code add}. */
  void read(ObjectStore store, Set<String> kinds, JsonRecordReader.Visitor visitor)
      throws IOException {
    for (ObjectStore.Entry part : parts) {
      JsonRecordReader.read(
          store, LogFiles.DIRECTORY + "/" + part.name(), part.size(), SCHEMA, kinds, visitor);
    }
  }

  long writtenMillis() {
    return parts.stream().mapToLong(ObjectStore.Entry::modifiedMillis).max().orElseThrow();
  }
}
