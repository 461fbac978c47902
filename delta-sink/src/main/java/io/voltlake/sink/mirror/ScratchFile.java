package io.voltlake.sink.mirror;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Records in a temporary file, which keeps them out of the heap. The file has no name once it is
 * open, so not even a crash leaves it behind.
 */
final class ScratchFile implements Closeable {
  private static final int WRITE_BUFFER_BYTES = 32 << 10;

  private final FileChannel channel;
  private @Nullable ByteBuffer unwritten;
  private long size;

  ScratchFile() throws IOException {
    try {
      channel =
          FileChannel.open(
              Files.createTempFile("voltlake-", ".tmp"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw explained(e);
    }
  }

  /** The position at which the next record will start. */
  long size() {
    return size;
  }

  void append(byte[] record) throws IOException {
    int length = Integer.BYTES + record.length;
    if (unwritten == null || unwritten.remaining() < length) {
      write();
      if (unwritten == null || unwritten.capacity() < length) {
        unwritten = ByteBuffer.allocate(Math.max(length, WRITE_BUFFER_BYTES));
      }
    }
    unwritten.putInt(record.length).put(record);
    size += length;
  }

  /** Makes what was appended readable, and gives up the buffer. */
  void flush() throws IOException {
    write();
    unwritten = null;
  }

  private void write() throws IOException {
    try {
      if (unwritten != null) {
        unwritten.flip();
        while (unwritten.hasRemaining()) {
          channel.write(unwritten);
        }
        unwritten.clear();
      }
    } catch (IOException e) {
      throw explained(e);
    }
  }

  Reader reader(int bufferBytes) {
    return new Reader(bufferBytes);
  }

  private static IOException explained(IOException cause) {
    return new IOException(
        "cannot write a temporary file in %s (%s). Mirrors need room there; JAVA_OPTS=-Djava.io.tmpdir=DIR moves it."
            .formatted(System.getProperty("java.io.tmpdir"), cause.getMessage()),
        cause);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  /** Steps through a stretch of records. Each is looked at where it lies in the buffer. */
  @SuppressWarnings("ByteBufferBackingArray") // The buffer wraps a whole array.
  final class Reader {
    private ByteBuffer buffer;
    private long unread;
    private long end;
    private int start;

    private Reader(int bufferBytes) {
      buffer = ByteBuffer.allocate(bufferBytes).limit(0);
    }

    /** Goes to just before the record that starts at {@code from}. */
    Reader between(long from, long to) {
      buffer.limit(0);
      unread = from;
      end = to;
      return this;
    }

    boolean advance() throws IOException {
      if (!buffer.hasRemaining() && unread == end) {
        return false;
      }
      fill(Integer.BYTES);
      int length = buffer.getInt();
      fill(length);
      start = buffer.position();
      buffer.position(start + length);
      return true;
    }

    /** The one record between two positions. The next read overwrites it. */
    ByteBuffer recordAt(long from, long to) throws IOException {
      between(from, to).advance();
      return buffer.slice(start, buffer.position() - start);
    }

    byte[] copy() {
      return Arrays.copyOfRange(buffer.array(), start, buffer.position());
    }

    private void fill(int needed) throws IOException {
      if (buffer.remaining() >= needed) {
        return;
      }
      buffer =
          needed > buffer.capacity() ? ByteBuffer.allocate(needed).put(buffer) : buffer.compact();
      buffer.limit((int) Math.min(buffer.capacity(), buffer.position() + end - unread));
      while (buffer.position() < needed) {
        int count = channel.read(buffer, unread);
        if (count <= 0) {
          throw new EOFException("a temporary file was cut short");
        }
        unread += count;
      }
      buffer.flip();
    }
  }
}
