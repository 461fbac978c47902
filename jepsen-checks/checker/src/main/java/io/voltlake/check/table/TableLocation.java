package io.voltlake.check.table;

import io.delta.kernel.Table;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.utils.FileStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The place of a table, which need not exist yet. Each {@link #latest} reads it afresh. */
public final class TableLocation {
  private static final Pattern SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*://.*");

  private final String root;
  private final Storage storage;
  private final Engine engine;

  private TableLocation(String root, Storage storage) {
    this.root = root;
    this.storage = storage;
    this.engine = DefaultEngine.create(new ReadOnlyFileIo(storage));
  }

  public static TableLocation of(Path directory) {
    String root = DiskStorage.SCHEME + directory.toAbsolutePath().normalize();
    return new TableLocation(root, new DiskStorage());
  }

  /** A table at {@code abfss://} or {@code wasbs://}, with the credentials in these variables. */
  public static TableLocation inAzure(String uri, Map<String, String> environment) {
    return new TableLocation(uri.replaceAll("/+$", ""), new AzureStorage(uri, environment));
  }

  /**
   * Takes a directory, {@code file:}, {@code s3://}, {@code s3a://} or a location in Azure, whose
   * credentials come from this process's variables.
   */
  public static TableLocation of(String uri, S3Access s3) {
    if (uri.matches("(?s)(abfs|wasb)s?://.*")) {
      return inAzure(uri, System.getenv());
    }
    if (uri.startsWith("s3://") || uri.startsWith("s3a://")) {
      return new TableLocation(uri.replaceAll("/+$", ""), new S3Storage(s3));
    }
    if (uri.startsWith(DiskStorage.SCHEME)) {
      return of(fileUri(uri));
    }
    if (SCHEME.matcher(uri).matches()) {
      // The rest is left out, since a pasted URL may hold a token.
      throw new IllegalArgumentException(
          "Cannot read a location that starts with "
              + uri.substring(0, uri.indexOf(':') + 1)
              + "//. Give a directory, file:, s3://, s3a:// or abfss://.");
    }
    return of(Path.of(uri));
  }

  private static Path fileUri(String uri) {
    try {
      return Path.of(new URI(uri));
    } catch (URISyntaxException | IllegalArgumentException notEncoded) {
      return Path.of(uri.substring(DiskStorage.SCHEME.length()));
    }
  }

  /** The table in the same folder whose name is this one's with a suffix. */
  public TableLocation beside(String suffix) {
    return new TableLocation(root + suffix, storage);
  }

  /** The reverse of {@link #beside}; empty if the name does not end in the suffix. */
  public Optional<TableLocation> without(String suffix) {
    return Optional.of(root)
        .filter(name -> name.endsWith(suffix))
        .map(
            name -> new TableLocation(name.substring(0, name.length() - suffix.length()), storage));
  }

  /** The newest version; throws {@link NoSuchTableException} if there is none. */
  public DeltaTable latest() {
    return find().orElseThrow(() -> new NoSuchTableException(root));
  }

  /** The newest version, or empty until the table's first commit. */
  public Optional<DeltaTable> find() {
    try {
      SnapshotImpl snapshot = (SnapshotImpl) Table.forPath(engine, root).getLatestSnapshot(engine);
      return Optional.of(new DeltaTable(this, snapshot));
    } catch (TableNotFoundException absent) {
      return Optional.empty();
    }
  }

  /** An earlier version, while the log still holds it. */
  public DeltaTable asOf(long version) {
    Table table = Table.forPath(engine, root);
    return new DeltaTable(this, (SnapshotImpl) table.getSnapshotAsOfVersion(engine, version));
  }

  /** The files in one of the table's folders, by name, starting at {@code firstName}. */
  public List<FileStatus> list(String folder, String firstName) throws IOException {
    try {
      return storage.list(root + "/" + folder, firstName);
    } catch (FileNotFoundException absent) {
      return List.of();
    }
  }

  /** Opens a file by its path within the table. */
  public InputStream open(String relativePath) throws IOException {
    return new WindowedFile(storage, root + "/" + relativePath, 0).newStream();
  }

  /** Opens the record that a lake keeps of this table, if the table's folder lies in a lake's. */
  public InputStream openLakeRecord() throws IOException {
    int slash = root.lastIndexOf('/');
    if (root.startsWith("://", slash - 2)) {
      throw new FileNotFoundException(root + " is a whole bucket");
    }
    String path = root.substring(0, slash) + "/_voltlake/tables" + root.substring(slash) + ".json";
    return new WindowedFile(storage, path, 0).newStream();
  }

  Storage storage() {
    return storage;
  }

  Engine engine() {
    return engine;
  }

  @Override
  public String toString() {
    return root;
  }
}
