package io.voltlake.check.table;

import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.defaults.engine.hadoopio.HadoopInputFile;
import java.io.EOFException;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/** A file read a window at a time, so that a small one costs one request however it is read. */
final class WindowedFile extends HadoopInputFile {
  private static final int WINDOW_BYTES = 2 << 20;

  private final Storage storage;
  private final String path;
  private final long length;
  private byte[] window = new byte[0];
  private long windowStart = -1;

  WindowedFile(Storage storage, String path, long length) {
    super(null, null, length);
    this.storage = storage;
    this.path = path;
    this.length = length;
  }

  /**
   * For any file that is not a {@link HadoopInputFile}, Kernel parses Hadoop's 150 KB of default
   * settings anew, which takes longer than reading a small file. None of them is needed here.
   */
  @Override
  public Configuration configuration() {
    return new Configuration(false);
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public SeekableInputStream newStream() throws IOException {
    if (windowStart < 0 && length <= WINDOW_BYTES) {
      moveWindowTo(0); // Kernel expects to learn here that an optional file is absent.
    }
    return new Cursor();
  }

  /** Returns the position's index in the window. */
  private int moveWindowTo(long position) throws IOException {
    long start = position - position % WINDOW_BYTES;
    if (start != windowStart) {
      window = storage.read(path, start, WINDOW_BYTES);
      windowStart = start;
    }
    return (int) (position - start);
  }

  private final class Cursor extends SeekableInputStream {
    private long position;

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void seek(long newPosition) {
      position = newPosition;
    }

    @Override
    public int read() throws IOException {
      int index = moveWindowTo(position);
      if (index >= window.length) {
        return -1;
      }
      position++;
      return window[index] & 0xff;
    }

    @Override
    public int read(byte[] target, int offset, int wanted) throws IOException {
      if (wanted == 0) {
        return 0;
      }
      int index = moveWindowTo(position);
      int count = Math.min(wanted, window.length - index);
      if (count <= 0) {
        return -1;
      }
      System.arraycopy(window, index, target, offset, count);
      position += count;
      return count;
    }

    @Override
    public void readFully(byte[] target, int offset, int wanted) throws IOException {
      if (readNBytes(target, offset, wanted) < wanted) {
        throw new EOFException(path + " ends at byte " + position);
      }
    }
  }
}
