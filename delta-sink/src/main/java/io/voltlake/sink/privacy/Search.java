package io.voltlake.sink.privacy;

import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.delta.LogFiles;
import io.voltlake.sink.delta.LogScan;
import io.voltlake.sink.storage.DiskStore;
import io.voltlake.sink.storage.ObjectStore;
import io.voltlake.sink.table.TableHandle;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/** Reads every file under some tables, live or not, for the values that were erased. */
final class Search {
  private static final int MAX_LISTED = 100;

  /** Ledgers, records of erasures and imports, and deletion vectors hold only numbers and names. */
  private static final Pattern WITHOUT_VALUES =
      Pattern.compile(
          "_voltlake/(ledger|erasures)/[^/]+\\.json|_voltlake/import/\\d+|(.*/)?deletion_vector_[^/]+\\.bin");

  private final Subjects subjects;
  private final List<String> holding = new ArrayList<>();
  private final List<String> unknown = new ArrayList<>();
  private long read;

  Search(Subjects subjects) {
    this.subjects = subjects;
  }

  long read() {
    return read;
  }

  List<String> holding() {
    return holding;
  }

  List<String> unknown() {
    return unknown;
  }

  void through(TableHandle table, RowFinder finder) throws IOException {
    walk(table, table.refresh().definition(), finder, "");
  }

  private void walk(
      TableHandle table, TableDefinition definition, RowFinder finder, String directory)
      throws IOException {
    List<ObjectStore.Entry> entries = new ArrayList<>();
    table.store().list(directory, "", entries::add);
    for (ObjectStore.Entry entry : entries) {
      String key = directory.isEmpty() ? entry.name() : directory + "/" + entry.name();
      if (entry.directory()) {
        walk(table, definition, finder, key);
        continue;
      }
      AtomicBoolean holds = new AtomicBoolean();
      boolean known = true;
      try {
        if (directory.equals(LogFiles.DIRECTORY)) {
          known =
              LogScan.values(
                  table.store(),
                  entry,
                  subjects.column(),
                  value -> holds.compareAndSet(false, subjects.includes(value)));
        } else if (key.endsWith(".parquet")) {
          holds.set(finder.count(table.files(), asDataFile(key, entry), definition) > 0);
        } else {
          known = WITHOUT_VALUES.matcher(key).matches();
        }
      } catch (NoSuchFileException deletedMeanwhile) {
        continue;
      }
      read += known ? 1 : 0;
      // A writer's unfinished file was begun after the purge, from files that are free of the
      // values.
      if (holds.get() || (!known && !key.endsWith(DiskStore.PARTIAL_SUFFIX))) {
        list(holds.get() ? holding : unknown, table.store().uri(key));
      }
    }
  }

  /** A partition's directory is named after a value, which must not reach a terminal or a log. */
  private static void list(List<String> files, String uri) {
    if (files.size() < MAX_LISTED) {
      files.add(uri.replaceAll("_value=[^/]*", "_value=..."));
    }
  }

  private static DataFile asDataFile(String key, ObjectStore.Entry entry) {
    IdentityRange any =
        IdentityRange.of(column -> OptionalLong.empty(), column -> OptionalLong.empty());
    return new DataFile(key.replace("%", "%25"), null, entry.size(), 0, 0, any);
  }
}
