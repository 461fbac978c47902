package io.voltlake.sink.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.zip.GZIPInputStream;

/**
 * A file's text as UTF-8, whatever its compression and encoding.
 *
 * @param recoded whether it had a byte-order mark or another encoding, which the exporter never
 *     uses
 */
record Content(InputStream text, boolean recoded) implements Closeable {
  private static final int RANGE_BYTES = 4 << 20;

  /** Reads no further than {@code size}; {@code head} is its start, if that was fetched already. */
  static Content open(Folder folder, String name, long size, byte[] head, Charset encoding)
      throws IOException, BadFile {
    InputStream in = new BufferedInputStream(new Ranges(folder, name, size, head), 16);
    if (startsWith(in, 0x1F, 0x8B)) {
      in = new BufferedInputStream(new GZIPInputStream(in, 8192), 16);
    }
    if (startsWith(in, 'P', 'K', 3, 4) || startsWith(in, 0xD0, 0xCF, 0x11, 0xE0)) {
      throw new BadFile(1, "this is a workbook or a zip archive, not CSV. Use the exporter's file");
    } else if (startsWith(in, 0xEF, 0xBB, 0xBF)) {
      in.skipNBytes(3);
      return new Content(in, true);
    }
    boolean utf16 = startsWith(in, 0xFF, 0xFE) || startsWith(in, 0xFE, 0xFF);
    Charset actual = utf16 ? StandardCharsets.UTF_16 : encoding;
    return actual.equals(UTF_8)
        ? new Content(in, false)
        : new Content(new Recoder(new InputStreamReader(in, actual.newDecoder())), true);
  }

  private static boolean startsWith(InputStream in, int... magic) throws IOException {
    in.mark(magic.length);
    int matched = 0;
    while (matched < magic.length && in.read() == magic[matched]) {
      matched++;
    }
    in.reset();
    return matched == magic.length;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  /** Bytes that come in pieces. */
  private abstract static class Pieces extends InputStream {
    private ByteBuffer piece = ByteBuffer.allocate(0);

    /** Empty at the end. */
    abstract byte[] nextPiece() throws IOException;

    /** Exact about the end, by which gzip tells whether another member follows. */
    @Override
    public int available() throws IOException {
      if (!piece.hasRemaining()) {
        piece = ByteBuffer.wrap(nextPiece());
      }
      return piece.remaining();
    }

    @Override
    public int read() throws IOException {
      return available() == 0 ? -1 : piece.get() & 0xFF;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int count = Math.min(length, available());
      piece.get(target, offset, count);
      return count == 0 && length > 0 ? -1 : count;
    }
  }

  private static final class Ranges extends Pieces {
    private final Folder folder;
    private final String name;
    private final long size;
    private final byte[] head;
    private long position;

    Ranges(Folder folder, String name, long size, byte[] head) {
      this.folder = folder;
      this.name = name;
      this.size = size;
      this.head = head;
    }

    @Override
    byte[] nextPiece() throws IOException {
      int length = (int) Math.min(RANGE_BYTES, size - position);
      if (length == 0) {
        return new byte[0];
      }
      byte[] piece = position < head.length ? head : folder.read(name, position, length);
      position += piece.length;
      return piece;
    }
  }

  private static final class Recoder extends Pieces {
    private final Reader reader;
    private final char[] characters = new char[4096];

    Recoder(Reader reader) {
      this.reader = reader;
    }

    @Override
    byte[] nextPiece() throws IOException {
      int count = Math.max(0, reader.read(characters, 0, characters.length - 1));
      if (count > 0 && Character.isHighSurrogate(characters[count - 1])) {
        characters[count++] = (char) reader.read();
      }
      return CharBuffer.wrap(characters, 0, count).toString().getBytes(UTF_8);
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
