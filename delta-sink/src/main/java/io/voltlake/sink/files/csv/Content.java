package io.voltlake.sink.files.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.Charsets;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/**
 * A file's text as UTF-8, whatever its compression and encoding.
 *
 * @param recoded whether it had a byte-order mark or another encoding, which the exporter never
 *     uses
 */
public record Content(InputStream text, boolean recoded) implements Closeable {
  public static Content open(InputStream bytes, Charset encoding) throws IOException, BadFile {
    InputStream in = new BufferedInputStream(bytes, 16);
    if (startsWith(in, 0x1F, 0x8B)) {
      in = new BufferedInputStream(new GZIPInputStream(in, 8192), 16);
    }
    if (startsWith(in, 'P', 'K', 3, 4) || startsWith(in, 0xD0, 0xCF, 0x11, 0xE0)) {
      throw new BadFile(1, "this is a workbook or a zip archive, not CSV. Use the exporter's file");
    }
    BOMInputStream text =
        BOMInputStream.builder()
            .setInputStream(in)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    Charset actual = Charsets.toCharset(text.getBOMCharsetName(), encoding);
    if (actual.equals(UTF_8)) {
      return new Content(text, text.hasBOM());
    }
    Reader reader = new InputStreamReader(text, actual.newDecoder());
    return new Content(ReaderInputStream.builder().setReader(reader).setCharset(UTF_8).get(), true);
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
}
