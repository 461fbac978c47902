package io.voltlake.sink.files;

import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;

/** One folder of the source, on disk or S3. It is only ever read. */
record Folder(ObjectStore store, String path) {
  String name() {
    String uri = uri("").replaceFirst("/+$", "");
    return uri.substring(uri.lastIndexOf('/') + 1);
  }

  Folder child(String name) {
    return new Folder(store, key(name));
  }

  String uri(String name) {
    return store.uri(key(name));
  }

  long id() {
    return Fingerprint.of(uri(""));
  }

  boolean onDisk() {
    return !store.uri("").contains("://");
  }

  byte[] read(String name, long offset, int length) throws IOException {
    return store.read(key(name), offset, length);
  }

  /** Visits the entries that are not hidden. A link is described as what it points to. */
  void list(ObjectStore.Visitor visitor) throws IOException {
    Path directory = onDisk() ? Path.of(uri("")) : null;
    store.list(
        path,
        "",
        entry -> {
          if (!entry.name().startsWith(".")) {
            visitor.visit(directory == null ? entry : followed(directory, entry));
          }
        });
  }

  /**
   * When an entry was last added, renamed or removed, in milliseconds; 0 where that is unknown.
   * This is the inode's change time, which no copying tool can set back.
   */
  long changeStamp() throws IOException {
    try {
      return onDisk()
          ? ((FileTime) Files.getAttribute(Path.of(uri("")), "unix:ctime")).toMillis()
          : 0;
    } catch (UnsupportedOperationException | NoSuchFileException e) {
      return 0;
    }
  }

  /** The same for all ways to reach this folder through links. */
  String realLocation() throws IOException {
    return onDisk() && Files.exists(Path.of(uri("")))
        ? Path.of(uri("")).toRealPath().toString()
        : uri("");
  }

  private static ObjectStore.Entry followed(Path directory, ObjectStore.Entry entry)
      throws IOException {
    Path file = directory.resolve(entry.name());
    if (entry.directory() || !Files.isSymbolicLink(file) || !Files.exists(file)) {
      return entry;
    }
    BasicFileAttributes target = Files.readAttributes(file, BasicFileAttributes.class);
    return new ObjectStore.Entry(
        entry.name(), target.isDirectory(), target.size(), target.lastModifiedTime().toMillis());
  }

  private String key(String name) {
    return path.isEmpty() || name.isEmpty() ? path + name : path + "/" + name;
  }
}
