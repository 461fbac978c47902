package io.voltlake.check.history;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.XmlStreamReader;

/**
 * Reads text a line at a time: as a {@link Reader} it ends where the current line does. A final
 * read is one line of hundreds of megabytes, so no line is held whole.
 */
final class Lines extends Reader {
  private static final int GZIP_MAGIC = 0x1f8b;
  private static final char BYTE_ORDER_MARK = 0xfeff;

  private final Reader in;
  private final char[] buffer = new char[1 << 20];
  private int position;
  private int end;
  private int limit;
  private int start;
  private boolean endSeen = true;
  private boolean held;
  private boolean exhausted;
  private long number;

  /** Takes UTF-8 or, with a byte order mark, UTF-16; either may be gzipped. */
  Lines(InputStream source) throws IOException {
    InputStream bytes = new BufferedInputStream(source);
    if (firstTwo(bytes) == GZIP_MAGIC) {
      bytes = new BufferedInputStream(new GZIPInputStream(bytes, 1 << 16));
    }
    // Despite its name, this reader decodes any text by its byte-order mark, or else as UTF-8.
    in = XmlStreamReader.builder().setInputStream(bytes).get();
  }

  /** Moves to the next line, past any indentation. Returns false at the end of the text. */
  boolean next() throws IOException {
    while (hasMore()) {
      position = end;
    }
    if (number > 0 && skipIf('\r') + skipIf('\n') == 0) {
      return false;
    }
    number++;
    end = position;
    findEnd();
    held = endSeen;
    while (position < end && (buffer[position] <= ' ' || buffer[position] == BYTE_ORDER_MARK)) {
      position++;
    }
    start = position;
    return true;
  }

  long number() {
    return number;
  }

  /** The whole line, unless it is too long to hold. */
  Optional<String> text() {
    return held ? Optional.of(new String(buffer, start, end - start)) : Optional.empty();
  }

  /** Whether the line opens as a JSON object does: with a brace, then a quote. */
  boolean looksLikeJson() {
    int next = position + 1;
    while (next < end && buffer[next] <= ' ') {
      next++;
    }
    return next < end && buffer[position] == '{' && buffer[next] == '"';
  }

  @Override
  public int read() throws IOException {
    return position < end || hasMore() ? buffer[position++] : -1;
  }

  @Override
  public int read(char[] target, int offset, int wanted) throws IOException {
    if (!hasMore()) {
      return -1;
    }
    int count = Math.min(wanted, end - position);
    System.arraycopy(buffer, position, target, offset, count);
    position += count;
    return count;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private boolean hasMore() throws IOException {
    if (position == end && !endSeen) {
      findEnd();
    }
    return position < end;
  }

  private int skipIf(char expected) throws IOException {
    if ((position < limit || fill()) && buffer[position] == expected) {
      position++;
      return 1;
    }
    return 0;
  }

  private void findEnd() throws IOException {
    do {
      while (end < limit && buffer[end] != '\n' && buffer[end] != '\r') {
        end++;
      }
    } while (end == limit && fill());
    endSeen = end < limit || exhausted;
  }

  /** Drops what has been read and reads more. Returns false if there is no more, or no room. */
  private boolean fill() throws IOException {
    System.arraycopy(buffer, position, buffer, 0, limit - position);
    limit -= position;
    end -= position;
    position = 0;
    int read = in.read(buffer, limit, buffer.length - limit);
    exhausted = read < 0;
    limit += Math.max(read, 0);
    return read > 0;
  }

  private static int firstTwo(InputStream bytes) throws IOException {
    bytes.mark(2);
    int two = bytes.read() << 8 | bytes.read();
    bytes.reset();
    return two;
  }
}
