package io.voltlake.sink.config;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;

/** Reads Java properties, however an editor saved them, and remembers each key's line. */
final class PropertiesFile {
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

  static String text(Path file) throws IOException {
    String text = TextFile.read(file, 1);
    if (text.indexOf('\0') >= 0) {
      throw new IOException(file + " is not a text file");
    }
    return text;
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
        .map(
            key ->
                key.endsWith(".delimiters")
                    ? Assignment.tidyEscaped(key, parsed.getProperty(key), origin)
                    : Assignment.tidy(key, parsed.getProperty(key), origin))
        .toList();
  }
}
