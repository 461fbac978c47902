package io.voltlake.sink.lake;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Table;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.commit.TableSpec;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.delta.DeltaTableLog;
import io.voltlake.sink.parquet.Compression;
import io.voltlake.sink.parquet.ParquetFiles;
import io.voltlake.sink.storage.ObjectStore;
import io.voltlake.sink.storage.Stores;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Finds the store of each table, and the tables that a lake has. */
final class TableStores implements Closeable {
  private static final int PARALLEL_READS = 4;

  private final Settings settings;
  private final ObjectStore root;
  private final boolean writing;
  private final Map<String, ObjectStore> elsewhere = new ConcurrentHashMap<>();

  TableStores(Settings settings, ObjectStore root, boolean writing) {
    this.settings = settings;
    this.root = root;
    this.writing = writing;
  }

  /** The first call for a table with a location of its own tries that store, and may be slow. */
  ObjectStore of(TableId id) throws IOException {
    TableLayout layout = new TableLayout(settings, id);
    layout.checkName();
    if (layout.ownLocation().isEmpty()) {
      return root.at(layout.directory());
    }
    String location = layout.ownLocation().get();
    ObjectStore known = elsewhere.get(location);
    if (known != null) {
      return known;
    }
    ObjectStore opened = open(id, location);
    ObjectStore raced = elsewhere.putIfAbsent(location, opened);
    if (raced != null) {
      opened.close();
    }
    return raced == null ? opened : raced;
  }

  private ObjectStore open(TableId id, String location) throws IOException {
    try {
      // The tables beside a stream's are on the same server, and most of them never exist.
      return writing && id.kind() == TableId.Kind.STREAM
          ? Stores.openForWriting(location, settings)
          : Stores.open(location, settings);
    } catch (SettingsException e) {
      throw Refusal.incompatible(String.valueOf(e.getMessage()));
    }
  }

  /** Reads every table of ours. One that cannot be read goes to {@code problems} instead. */
  List<TableStatus> survey(Consumer<IOException> problems) throws IOException {
    List<Callable<Optional<TableStatus>>> reads = new ArrayList<>();
    root.list(
        "",
        "",
        entry -> {
          if (entry.directory() && LakeSettings.NAME.matcher(entry.name()).matches()) {
            reads.add(() -> read(root.at(entry.name())));
          }
        });
    for (String stream : settings.streams()) {
      if (settings.forStream(stream).find(LakeSettings.TABLE_LOCATION).isPresent()) {
        Arrays.stream(TableId.Kind.values())
            .forEach(kind -> reads.add(() -> read(of(new TableId(stream, kind)))));
      }
    }
    Map<String, TableStatus> byLocation = new TreeMap<>();
    ExecutorService threads =
        Executors.newFixedThreadPool(PARALLEL_READS, Lake.daemonThreads("survey"));
    try {
      for (Future<Optional<TableStatus>> read : reads.stream().map(threads::submit).toList()) {
        try {
          Lake.await(read).ifPresent(status -> byLocation.put(status.location(), status));
        } catch (IOException problem) {
          problems.accept(problem);
        }
      }
    } finally {
      threads.shutdownNow();
    }
    return List.copyOf(byLocation.values());
  }

  /** Empty if there is no table there, or someone else's. */
  static Optional<TableStatus> read(ObjectStore store) throws IOException {
    try {
      return readOnce(store);
    } catch (NoSuchFileException vacuumedMeanwhile) {
      return readOnce(store);
    }
  }

  private static Optional<TableStatus> readOnce(ObjectStore store) throws IOException {
    DeltaTableLog log = new DeltaTableLog(store, InstantSource.system());
    TableState state = log.peek().orElse(null);
    if (state == null || !state.definition().isOurs()) {
      return Optional.empty();
    }
    Optional<String> reason = TableSpec.whyUnreadable(state);
    if (reason.isPresent()) {
      throw Refusal.incompatible(log.location() + ": " + reason.get());
    }
    return Optional.of(
        TableStatus.of(new Table(log, new ParquetFiles(store, Compression.NONE)), state));
  }

  @Override
  public void close() {
    elsewhere.values().forEach(ObjectStore::close);
  }
}
