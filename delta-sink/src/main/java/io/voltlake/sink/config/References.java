package io.voltlake.sink.config;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fills in <code>${env:NAME}</code> and <code>${file:PATH}</code>, which keep secrets out of git.
 */
final class References {
  private static final Pattern REFERENCE = Pattern.compile("\\$(\\$?)\\{(env|file):([^}]*)}");

  private References() {}

  static boolean in(String value) {
    return REFERENCE.matcher(value).find();
  }

  static String resolve(String value, Map<String, String> variables) throws IOException {
    Matcher reference = REFERENCE.matcher(value);
    StringBuilder resolved = new StringBuilder();
    while (reference.find()) {
      boolean escaped = !reference.group(1).isEmpty();
      String text =
          escaped
              ? reference.group().substring(1)
              : lookUp(reference.group(2), reference.group(3).strip(), variables);
      reference.appendReplacement(resolved, Matcher.quoteReplacement(text));
    }
    return reference.appendTail(resolved).toString();
  }

  private static String lookUp(String kind, String name, Map<String, String> variables)
      throws IOException {
    String text;
    try {
      text = kind.equals("env") ? variables.get(name) : PropertiesFile.text(Path.of(name));
    } catch (InvalidPathException e) {
      throw new IOException(e.getMessage(), e);
    }
    // An empty secret would silently turn off whatever it guards.
    if (text == null || text.isBlank()) {
      throw new IOException(
          kind.equals("env") ? "the variable " + name + " is not set" : name + " is empty");
    }
    return text.strip();
  }
}
