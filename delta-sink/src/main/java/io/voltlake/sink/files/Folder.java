package io.voltlake.sink.files;

import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Optional;

/** One folder of the source, in any store. It is only ever read. */
record Folder(ObjectStore store, String path) {
  private static final int RANGE_BYTES = 4 << 20;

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
    return store.localPath(path).isPresent();
  }

  byte[] read(String name, long offset, int length) throws IOException {
    return store.read(key(name), offset, length);
  }

  /** A file's first {@code size} bytes; {@code head} is its start, if that was fetched already. */
  InputStream open(String name, long size, byte[] head) {
    return new InputStream() {
      private ByteBuffer range = ByteBuffer.wrap(head);
      private long fetched = head.length;

      /**
       * Returns 0 only at the file's end. GZIPInputStream relies on that to find concatenated
       * members.
       */
      @Override
      public int available() throws IOException {
        if (!range.hasRemaining() && fetched < size) {
          range =
              ByteBuffer.wrap(
                  Folder.this.read(name, fetched, (int) Math.min(RANGE_BYTES, size - fetched)));
          fetched += range.remaining();
        }
        return range.remaining();
      }

      @Override
      public int read() throws IOException {
        return available() == 0 ? -1 : range.get() & 0xFF;
      }

      @Override
      public int read(byte[] target, int offset, int length) throws IOException {
        int count = Math.min(length, available());
        range.get(target, offset, count);
        return count == 0 && length > 0 ? -1 : count;
      }
    };
  }

  /** Visits the entries that are not hidden. A link is described as what it points to. */
  void list(ObjectStore.Visitor visitor) throws IOException {
    Path directory = store.localPath(path).orElse(null);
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
    Optional<Path> local = store.localPath(path);
    try {
      return local.isEmpty()
          ? 0
          : ((FileTime) Files.getAttribute(local.get(), "unix:ctime")).toMillis();
    } catch (UnsupportedOperationException | NoSuchFileException e) {
      return 0;
    }
  }

  /** The same for all ways to reach this folder through links. */
  String realLocation() throws IOException {
    Optional<Path> local = store.localPath(path).filter(Files::exists);
    return local.isEmpty() ? uri("") : local.get().toRealPath().toString();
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
