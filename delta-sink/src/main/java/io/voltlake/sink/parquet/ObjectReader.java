package io.voltlake.sink.parquet;

import io.voltlake.sink.storage.ObjectStore;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;

/** A stream over a stored object that can seek. Small reads share one request. */
public class ObjectReader extends InputStream {
  /** An object up to this size is fetched whole, since a request costs more than its bytes. */
  private static final int WINDOW = 256 << 10;

  private final ObjectStore store;
  private final String key;
  private final long size;
  private final int windowBytes;
  private byte[] window = new byte[0];
  private long windowStart;
  private long position;

  public ObjectReader(ObjectStore store, String key, long size) {
    this(store, key, size, WINDOW);
  }

  ObjectReader(ObjectStore store, String key, long size, int windowBytes) {
    this.windowBytes = windowBytes;
    this.store = store;
    this.key = key;
    this.size = size;
  }

  /** A reader that has this range in memory: this one, or else a new one, after one request. */
  ObjectReader holding(long start, int length) throws IOException {
    if (start >= windowStart && start + length <= windowStart + window.length) {
      return this;
    }
    ObjectReader reader = new ObjectReader(store, key, size, length);
    reader.seek(start);
    reader.read();
    return reader;
  }

  public long getPos() {
    return position;
  }

  public void seek(long target) {
    position = target;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    } else if (position >= size) {
      return -1;
    }
    if (position < windowStart || position >= windowStart + window.length) {
      long start = Math.max(0, Math.min(position, size - windowBytes));
      window = fetch(start, (int) Math.min(size - start, Math.max(length, windowBytes)));
      windowStart = start;
    }
    int count = (int) Math.min(length, windowStart + window.length - position);
    System.arraycopy(window, (int) (position - windowStart), target, offset, count);
    position += count;
    if (window.length > windowBytes) {
      window = new byte[0]; // One large read must not stay in the heap.
    }
    return count;
  }

  /** The log gave us this file's name and size, so a file that falls short has been damaged. */
  private byte[] fetch(long start, int length) throws IOException {
    try {
      return store.read(key, start, length);
    } catch (NoSuchFileException missing) {
      throw new NoSuchFileException(
          store.uri(key),
          null,
          "the table needs this file, but it is missing. Restore it from a backup.");
    } catch (IOException failure) {
      if (failure instanceof EOFException || failure.getCause() instanceof EOFException) {
        throw new IOException(
            "%s: the file is cut short; it should have %d bytes. Restore it from a backup."
                .formatted(store.uri(key), size),
            failure);
      }
      throw failure;
    }
  }
}
