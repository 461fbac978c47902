package io.voltlake.sink.files;

import io.voltlake.sink.files.finished.LoadedFolder;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What one scan has learnt about one folder. */
final class Listing {
  /**
   * A folder must be unchanged for this long, since file times are coarse and a copy may be under
   * way.
   */
  private static final long SETTLE_MILLIS = 2000;

  private final Folder folder;
  private final long id;
  private final long stamp;
  private final long listedMillis;
  private final long periodMillis;
  private final Set<String> streams = new TreeSet<>();
  private final Map<String, NavigableMap<Long, ObjectStore.Entry>> schemas = new HashMap<>();
  private long newestMillis;
  private boolean allBatched = true;
  private boolean open;
  private boolean knowsAllSchemas;

  Listing(Folder folder, long stamp, long listedMillis, long periodMillis) {
    this.folder = folder;
    this.id = folder.id();
    this.stamp = stamp;
    this.listedMillis = listedMillis;
    this.periodMillis = periodMillis;
  }

  Folder folder() {
    return folder;
  }

  long id() {
    return id;
  }

  long periodMillis() {
    return periodMillis;
  }

  Set<String> streams() {
    return streams;
  }

  void saw(ExportName name, ObjectStore.Entry file) {
    streams.add(name.stream());
    allBatched &= name.batched();
    newestMillis = Math.max(newestMillis, file.modifiedMillis());
  }

  /** Says that the next scan must list this folder again. */
  void listAgain() {
    open = true;
  }

  /**
   * The marker that lets later scans skip this folder, or NONE while it may still change. The
   * exporter's period folders are complete once they are renamed, and on disk a late file changes
   * their stamp, so they need not wait to become quiet.
   */
  LoadedFolder marker(Duration quiet) {
    long wait =
        allBatched && stamp != 0 ? Math.min(SETTLE_MILLIS, quiet.toMillis()) : quiet.toMillis();
    boolean settled = stamp <= listedMillis - SETTLE_MILLIS && newestMillis <= listedMillis - wait;
    return settled && !open
        ? new LoadedFolder(stamp, listedMillis, streams.size())
        : LoadedFolder.NONE;
  }

  synchronized void addSchema(ExportName name, ObjectStore.Entry file) {
    schemas
        .computeIfAbsent(name.schemaKey(), key -> new TreeMap<>())
        .put(name.periodMillis(), file);
  }

  synchronized void markListed() {
    knowsAllSchemas = true;
  }

  /** The schema file of the same generation that was written with a file, or last before it. */
  synchronized Optional<ObjectStore.Entry> schemaFor(ExportName name, ExportNames names)
      throws IOException {
    if (!knowsAllSchemas) {
      folder.list(
          file -> {
            ExportName found =
                FileKind.of(file.name()) == FileKind.SCHEMA
                    ? names.ofFile(FileKind.SCHEMA.stemOf(file.name()), periodMillis)
                    : null;
            if (found != null) {
              addSchema(found, file);
            }
          });
      knowsAllSchemas = true;
    }
    return Optional.ofNullable(schemas.get(name.schemaKey()))
        .map(
            all ->
                Objects.requireNonNullElse(all.floorEntry(name.periodMillis()), all.firstEntry()))
        .map(Map.Entry::getValue);
  }
}
