package io.voltlake.sink.lake;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Table;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.commit.TableSpec;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.delta.DeltaTableLog;
import io.voltlake.sink.delta.ForeignFiles;
import io.voltlake.sink.parquet.Compression;
import io.voltlake.sink.parquet.ParquetFiles;
import io.voltlake.sink.storage.ObjectStore;
import io.voltlake.sink.storage.Stores;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds the store of each table, and the tables that a lake has. */
final class TableStores implements Closeable {
  private static final int PARALLEL_READS = 4;
  private static final String PLACEHOLDER = "_voltlake/accepted";

  private interface Place {
    ObjectStore store() throws IOException;
  }

  private final Settings settings;
  private final ObjectStore root;
  private final boolean writing;
  private final Platform platform;
  private final LakePresence presence;
  private final Map<String, ObjectStore> elsewhere = new ConcurrentHashMap<>();

  TableStores(Settings settings, ObjectStore root, boolean writing, Platform platform) {
    this.platform = platform;
    this.settings = settings;
    this.root = root;
    this.writing = writing;
    this.presence = new LakePresence(root);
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

  TableRecord recordOf(TableId id) throws IOException {
    TableRecord record = TableRecord.read(root, new TableLayout(settings, id).recordKey());
    if (record.version() >= 0) {
      presence.sawTable();
    }
    return record;
  }

  void save(TableId id, TableRecord record) throws IOException {
    if (writing) {
      presence.check(); // A record in an empty mount point would make it look like the lake.
      record.write(root, new TableLayout(settings, id).recordKey());
      presence.sawTable();
    }
  }

  /** The records' sizes and times, by key. */
  Map<String, ObjectStore.Entry> listRecords() throws IOException {
    Map<String, ObjectStore.Entry> records = new TreeMap<>();
    root.list(
        TableRecord.DIRECTORY,
        "",
        entry -> records.put(TableRecord.DIRECTORY + "/" + entry.name(), entry));
    return records;
  }

  void checkLakeIsThere() throws IOException {
    presence.check();
  }

  /** See {@link Lake#accept}. */
  Optional<String> accept(TableId id, InstantSource clock) throws IOException {
    TableRecord before = recordOf(id);
    ObjectStore store = of(id);
    Optional<TableState> table = new DeltaTableLog(store, clock).peek();
    if (table.isEmpty()) {
      if (before.version() < 0) {
        return Optional.empty();
      }
      Optional<String> left = ForeignFiles.inTheWay(store);
      if (left.isPresent()) {
        throw Refusal.incompatible(
            "%s: the table's log is gone, but files such as %s are left. Restore the log, or move the directory away and run this again."
                .formatted(store.uri(""), left.get()));
      }
      // A running daemon does not create a directory again that it has seen vanish.
      store.put(PLACEHOLDER, new byte[0]);
      store.delete(PLACEHOLDER);
    }
    long now = Math.max(clock.millis(), before.accepted() + 1);
    save(id, TableRecord.of(id, table, now));
    return Optional.of(
        table
            .map(state -> "goes on from version " + state.version())
            .orElse("begins again with its next rows"));
  }

  /** See {@link Lake#occupiedPlaces}. */
  List<String> occupied() throws IOException {
    List<String> warnings = new ArrayList<>();
    for (Place place : places().values()) {
      ObjectStore store = place.store();
      ForeignFiles.inTheWay(store)
          .map(
              file ->
                  "%s holds someone else's files, such as %s. A stream whose table belongs there will be refused: move them away, or give it another table.name."
                      .formatted(store.uri(""), file))
          .ifPresent(warnings::add);
    }
    return warnings;
  }

  /** Everywhere that a table is or was, by the key of the lake's record of it. */
  private Map<String, Place> places() throws IOException {
    Map<String, Place> places = new TreeMap<>();
    root.list(
        "",
        "",
        entry -> {
          if (entry.directory() && LakeSettings.NAME.matcher(entry.name()).matches()) {
            places.put(TableRecord.key(entry.name()), () -> root.at(entry.name()));
          }
        });
    root.list(
        TableRecord.DIRECTORY,
        "",
        entry -> {
          String name = entry.name().replaceFirst("\\.json$", "");
          if (LakeSettings.NAME.matcher(name).matches()) {
            places.put(TableRecord.key(name), () -> root.at(name));
          }
        });
    for (String stream : settings.streams()) {
      if (settings.forStream(stream).find(LakeSettings.TABLE_LOCATION).isPresent()) {
        for (TableId.Kind kind : TableId.Kind.values()) {
          TableId id = new TableId(stream, kind);
          places.put(new TableLayout(settings, id).recordKey(), () -> of(id));
        }
      }
    }
    return places;
  }

  /** Reads every table of ours. One that cannot be read goes to {@code problems} instead. */
  List<TableStatus> survey(Consumer<IOException> problems) throws IOException {

    List<CompletableFuture<Optional<TableStatus>>> reads = new ArrayList<>();
    Queue<Runnable> work = new ConcurrentLinkedQueue<>();
    places()
        .forEach(
            (key, place) -> {
              CompletableFuture<Optional<TableStatus>> read = platform.newFuture();
              reads.add(read);
              work.add(() -> readInto(read, place, key));
            });
    for (int reader = Math.min(PARALLEL_READS, reads.size()); reader > 0; reader--) {
      platform
          .threads()
          .execute(
              () -> Stream.generate(work::poll).takeWhile(Objects::nonNull).forEach(Runnable::run));
    }
    Map<String, TableStatus> byLocation = new TreeMap<>();
    for (Future<Optional<TableStatus>> read : reads) {
      try {
        Lake.await(read).ifPresent(status -> byLocation.put(status.location(), status));
      } catch (IOException problem) {
        problems.accept(problem);
      }
    }
    work.clear(); // Only an interrupt leaves any.
    return List.copyOf(byLocation.values());
  }

  private void readInto(CompletableFuture<Optional<TableStatus>> result, Place place, String key) {
    try {
      result.complete(readAndCompare(place.store(), key));
    } catch (IOException | RuntimeException | Error failure) {
      result.completeExceptionally(failure);
    }
  }

  /** Fails if the table falls short of the lake's record, unless its stream now goes elsewhere. */
  private Optional<TableStatus> readAndCompare(ObjectStore store, String recordKey)
      throws IOException {
    TableRecord record = TableRecord.read(root, recordKey);
    boolean inUse =
        record.version() >= 0
            && new TableLayout(settings, TableId.of(record.stream())).recordKey().equals(recordKey);
    if (inUse) {
      presence.sawTable();
    }
    return read(store, inUse ? Optional.of(record) : Optional.empty());
  }

  /** Empty if there is no table there, or someone else's. */
  Optional<TableStatus> read(ObjectStore store, Optional<TableRecord> expected) throws IOException {
    try {
      return readOnce(store, expected);
    } catch (NoSuchFileException vacuumedMeanwhile) {
      return readOnce(store, expected);
    }
  }

  private Optional<TableStatus> readOnce(ObjectStore store, Optional<TableRecord> expected)
      throws IOException {
    DeltaTableLog log = new DeltaTableLog(store, InstantSource.system());
    TableState state = log.peek().orElse(null);
    Optional<Refusal> loss =
        expected.flatMap(record -> record.refusal(log.location(), Optional.ofNullable(state)));
    if (loss.isPresent()) {
      throw loss.get();
    }
    if (state == null || !state.definition().isOurs()) {
      return Optional.empty();
    }
    Optional<String> reason = TableSpec.whyUnreadable(state);
    if (reason.isPresent()) {
      throw Refusal.incompatible(log.location() + ": " + reason.get());
    }
    String stream = TableId.of(state.definition()).stream();
    Table retracted =
        state.retractedRows() > 0 && state.foreignChange().isPresent()
            ? sideTable(stream, TableId.Kind.RETRACTED)
            : null;
    Table table =
        new Table(
            log,
            new ParquetFiles(store, Compression.NONE),
            retracted,
            () -> sideTable(stream, TableId.Kind.ERASED));
    return Optional.of(TableStatus.of(table, state));
  }

  private Table sideTable(String stream, TableId.Kind kind) throws IOException {
    ObjectStore side = of(new TableId(stream, kind));
    return new Table(
        new DeltaTableLog(side, InstantSource.system()), new ParquetFiles(side, Compression.NONE));
  }

  @Override
  public void close() {
    elsewhere.values().forEach(ObjectStore::close);
  }
}
