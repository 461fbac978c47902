package io.voltlake.sink.files;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.storage.ObjectStore;
import io.voltlake.sink.storage.Stores;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The places that the user named: whole folders, or some files of a folder. */
final class Roots implements Closeable {
  /** {@code only} names the files wanted, and is empty for a whole tree. */
  record Root(Folder folder, Set<String> only) {}

  private final Map<String, ObjectStore> stores = new HashMap<>();
  private final List<Root> roots = new ArrayList<>();

  Roots(List<String> locations, Settings settings) throws IOException {
    Map<String, Set<String>> filesByFolder = new LinkedHashMap<>();
    for (String given : locations) {
      Optional<Path> local = Stores.localPath(given).map(path -> existing(given, path));
      String location = local.map(Path::toString).orElse(given);
      boolean file = local.map(Files::isRegularFile).orElse(FileKind.of(given) != FileKind.OTHER);
      int slash = location.lastIndexOf('/');
      if (file) {
        filesByFolder
            .computeIfAbsent(location.substring(0, slash + 1), folder -> new HashSet<>())
            .add(location.substring(slash + 1));
      } else {
        roots.add(new Root(open(location, settings), Set.of()));
      }
    }
    for (Map.Entry<String, Set<String>> files : filesByFolder.entrySet()) {
      roots.add(new Root(open(files.getKey(), settings), files.getValue()));
    }
  }

  List<Root> all() {
    return roots;
  }

  private Folder open(String location, Settings settings) throws IOException {
    ObjectStore store = stores.get(location);
    if (store == null) {
      store = Stores.open(location, settings);
      stores.put(location, store);
    }
    return new Folder(store, "");
  }

  private static Path existing(String location, Path path) {
    if (!Files.isDirectory(path) && !Files.isRegularFile(path)) {
      throw new SettingsException(
          location
              + ": there is no such file or folder. Name the exporter's outdir, or s3://bucket/prefix.");
    }
    return path.toAbsolutePath().normalize();
  }

  @Override
  public void close() {
    stores.values().forEach(ObjectStore::close);
  }
}
