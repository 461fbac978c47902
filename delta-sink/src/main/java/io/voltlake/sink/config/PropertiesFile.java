package io.voltlake.sink.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;

/** Reads Java properties, however an editor saved them, and remembers each key's line. */
final class PropertiesFile {
  private static final int MAX_BYTES = 1 << 20;
  private static final Pattern ESCAPE =
      Pattern.compile("\\\\(u\\p{XDigit}{4}|[\\\\tnrf:=#! \"'])?");
  private static final Pattern COMMENT_AFTER_VALUE = Pattern.compile("\\s#\\s");
  private static final Pattern ODD_SPACE_AFTER_KEY = Pattern.compile("^([^=:\\h]+)\\h+");

  private PropertiesFile() {}

  static List<Assignment> read(Path file, List<String> problems) throws IOException {
    Map<String, Assignment> byKey = new LinkedHashMap<>();
    List<String> lines = text(file).lines().map(Assignment::trim).toList();
    for (int next = 0; next < lines.size(); ) {
      String origin = file + ":" + (next + 1);
      StringBuilder line = new StringBuilder(lines.get(next++));
      if (line.isEmpty() || line.charAt(0) == '#' || line.charAt(0) == '!') {
        continue;
      }
      while (continues(line)) {
        line.setLength(line.length() - 1);
        line.append(next < lines.size() ? lines.get(next++) : "");
      }
      for (Assignment found : parse(line.toString(), origin)) {
        if (COMMENT_AFTER_VALUE.matcher(line).find()) {
          problems.add(
              "%s: %s: put the comment on a line of its own, or write \\# for a # in the value"
                  .formatted(origin, found.key()));
        }
        Assignment earlier = byKey.put(found.key(), found);
        if (earlier != null && !earlier.value().equals(found.value())) {
          problems.add(
              "%s: %s has another value at %s; keep one"
                  .formatted(origin, found.key(), earlier.origin()));
        }
      }
    }
    return List.copyOf(byKey.values());
  }

  /** A small text file in UTF-8, UTF-16 or Windows-1252, without its byte-order mark. */
  static String text(Path file) throws IOException {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    } catch (NoSuchFileException e) {
      throw new IOException(file + " does not exist", e);
    } catch (AccessDeniedException e) {
      throw new IOException(file + " may not be read by this user", e);
    } catch (IOException e) {
      throw new IOException(file + " cannot be read: " + e.getMessage(), e);
    }
    if (bytes.length > MAX_BYTES) {
      throw new IOException(file + " is over the limit of 1 MB");
    }
    String text = decode(bytes);
    if (text.indexOf('\0') >= 0) {
      throw new IOException(file + " is not a text file");
    }
    return text.replace("\uFEFF", "").replace("\u001A", "");
  }

  private static String decode(byte[] bytes) {
    if (bytes.length >= 2 && (bytes[0] & bytes[1] & 0xFE) == 0xFE) {
      return new String(bytes, UTF_16);
    }
    if (bytes.length >= 2 && (bytes[0] == 0 || bytes[1] == 0)) {
      return new String(bytes, bytes[0] == 0 ? UTF_16BE : UTF_16LE);
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return new String(bytes, Charset.forName("windows-1252"));
    }
  }

  private static boolean continues(CharSequence line) {
    int start = line.length();
    while (start > 0 && line.charAt(start - 1) == '\\') {
      start--;
    }
    return (line.length() - start) % 2 == 1;
  }

  private static List<Assignment> parse(String line, String origin) throws IOException {
    // Java drops a backslash that escapes nothing, which would turn the pattern \d+ into d+.
    String kept =
        ESCAPE
            .matcher(ODD_SPACE_AFTER_KEY.matcher(line).replaceFirst("$1 "))
            .replaceAll(escape -> escape.group(1) == null ? "$0$0" : "$0");
    Properties parsed = new Properties();
    parsed.load(new StringReader(kept));
    return parsed.stringPropertyNames().stream()
        .map(key -> Assignment.tidy(key, parsed.getProperty(key), origin))
        .toList();
  }
}
