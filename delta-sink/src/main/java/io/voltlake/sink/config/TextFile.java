package io.voltlake.sink.config;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;

/** Reads a small file that a person wrote, such as settings or DDL. */
public final class TextFile {
  private TextFile() {}

  /** The text, without byte-order marks. A failure's message names the file and the cause. */
  public static String read(Path file, int maxMegabytes) throws IOException {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes((maxMegabytes << 20) + 1);
    } catch (NoSuchFileException e) {
      throw new IOException(file + " does not exist", e);
    } catch (AccessDeniedException e) {
      throw new IOException(file + " may not be read by this user", e);
    } catch (IOException e) {
      throw new IOException(file + " cannot be read: " + e.getMessage(), e);
    }
    if (bytes.length > maxMegabytes << 20) {
      throw new IOException(file + " is over the limit of " + maxMegabytes + " MB");
    }
    // Despite its name, this reader decodes any text by its byte-order mark.
    return IOUtils.toString(
            XmlStreamReader.builder().setByteArray(bytes).setCharset(withoutMark(bytes)).get())
        .replace("\uFEFF", "")
        .replace("\u001A", "");
  }

  /** The encodings that the manual promises for a file with no byte-order mark. */
  private static Charset withoutMark(byte[] bytes) {
    if (bytes.length >= 2 && (bytes[0] == 0 || bytes[1] == 0)) {
      return bytes[0] == 0 ? UTF_16BE : UTF_16LE;
    }
    return Utf8.isWellFormed(bytes) ? UTF_8 : Charset.forName("windows-1252");
  }
}
