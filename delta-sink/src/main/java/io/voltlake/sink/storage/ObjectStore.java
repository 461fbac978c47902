package io.voltlake.sink.storage;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Optional;

/**
 * Named objects under one root, safe for many threads. Keys are relative, separated by {@code /}
 * and not escaped. A write is whole or absent, and durable when it returns. A write that throws may
 * still have happened, or happen later. Messages name the object and the cause.
 */
public interface ObjectStore extends Closeable {
  /** A direct child of a directory. Size and time mean nothing for a directory. */
  record Entry(String name, boolean directory, long size, long modifiedMillis) {}

  /** Receives a listing piece by piece, so that its length costs no memory. */
  interface Visitor {
    void visit(Entry entry) throws IOException;
  }

  /** An object being written. Closing it before {@link #finish} abandons it. */
  abstract class Upload extends OutputStream {
    /** Makes the object durable and visible. */
    public abstract void finish() throws IOException;
  }

  /** Where a key is, as a path or URI that people and other engines understand. */
  String uri(String key);

  /** Where a key is in this machine's file system; empty for a remote store. */
  default Optional<Path> localPath(String key) {
    return Optional.empty();
  }

  /** The store below a directory. It shares this one's connections and needs no closing. */
  ObjectStore at(String directory);

  /** A whole, small object; empty if there is none. */
  Optional<byte[]> read(String key) throws IOException;

  /**
   * Exactly this range of an object.
   *
   * @throws java.nio.file.NoSuchFileException if there is no such object
   */
  byte[] read(String key, long offset, int length) throws IOException;

  /**
   * Creates an object unless the key is taken; of all racing callers one wins.
   *
   * @return whether the key now holds these very bytes, from this call or an earlier one
   */
  boolean putIfAbsent(String key, byte[] content) throws IOException;

  /** Creates or replaces an object. */
  void put(String key, byte[] content) throws IOException;

  /** Starts an object of any size, in bounded memory. */
  Upload upload(String key) throws IOException;

  /** Removes an object if it exists. */
  void delete(String key) throws IOException;

  /**
   * Removes those of the objects that exist, in as few requests as the store allows. They go in no
   * fixed order, and after a failure any of them may be left.
   */
  default void deleteAll(Collection<String> keys) throws IOException {
    for (String key : keys) {
      delete(key);
    }
  }

  /**
   * Visits, in any order, the direct children whose names sort after {@code after}. The root is the
   * directory "", and a missing directory is empty.
   */
  void list(String directory, String after, Visitor visitor) throws IOException;

  @Override
  void close();
}
