package io.voltlake.sink.config;

import java.util.regex.Pattern;

/**
 * One value given for one key.
 *
 * @param origin where it was given, for messages: a file and line, a variable or an option
 */
record Assignment(String key, String value, String origin) {
  private static final Pattern OUTER_SPACE =
      Pattern.compile("^[\\s\\h\\u200B\\uFEFF]+|(?<![\\s\\h])[\\s\\h\\u200B\\uFEFF]+$");
  private static final Pattern OUTER_BLANKS =
      Pattern.compile("^[\\p{Zs}\\u200B]+|(?<!\\p{Zs})[\\p{Zs}\\u200B]+$");
  private static final Pattern QUOTED =
      Pattern.compile("\"([^\"]*)\"|'([^']*)'|\\u201C(.*)\\u201D");

  /** As typed, less the spaces and quotes that people put around keys and values. */
  static Assignment tidy(String key, String value, String origin) {
    return unquoted(key, trim(value), origin);
  }

  /** As {@link #tidy}, for delimiters, whose escaped tabs and line breaks are the value. */
  static Assignment tidyEscaped(String key, String value, String origin) {
    return unquoted(key, OUTER_BLANKS.matcher(value).replaceAll(""), origin);
  }

  private static Assignment unquoted(String key, String value, String origin) {
    String bare = value;
    if (QUOTED.matcher(bare).matches()) {
      bare = bare.substring(1, bare.length() - 1);
    }
    return new Assignment(trim(key), bare, origin);
  }

  static String trim(String text) {
    return OUTER_SPACE.matcher(text).replaceAll("");
  }

  Assignment withKey(String other) {
    return new Assignment(other, value, origin);
  }
}
