package io.voltlake.sink.columns;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.voltlake.connector.row.Schema;
import io.voltlake.sink.config.Setting;
import io.voltlake.sink.config.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Which columns are kept from the lake, and which identify a row. */
public final class ColumnSettings {
  /** Ends the name of a column that a stream need not have. */
  static final String OPTIONAL = "?";

  private static final int KEY_BYTES = 32;

  public static final Setting<Set<String>> EXCLUDE =
      list("columns.exclude", "Columns to leave out of the table", "left out");

  public static final Setting<Set<String>> HASH =
      list("columns.hash", "Columns to store as a keyed hash of their text", "hashed");

  public static final Setting<String> KEY =
      Setting.text("hash.key", "The key of that hash, an HMAC-SHA-256. It cannot be changed later.")
          .requiring(
              key -> key.getBytes(UTF_8).length >= KEY_BYTES,
              "must be at least 32 bytes; 'openssl rand -hex 32' makes one")
          .asSecret();

  public static final Setting<List<String>> VIEW_KEY =
      Setting.of(
              "view.key",
              "columns",
              "The columns that identify a row, separated by commas. It gives a stream a"
                  + " current-state view. The default is its primary key in schema.ddl or VoltDB.",
              ColumnSettings::keyColumns)
          .forEachStream();

  private ColumnSettings() {}

  /** The names in one of the two lists, without their question marks. */
  public static Set<String> names(Settings stream, Setting<Set<String>> list) {
    return stream.find(list).orElse(Set.of()).stream()
        .map(ColumnSettings::plain)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Whether a stream has values that no message may quote. */
  public static boolean hidesValues(Settings stream) {
    return !names(stream, HASH).isEmpty() || !names(stream, EXCLUDE).isEmpty();
  }

  static String plain(String name) {
    return name.endsWith(OPTIONAL) ? name.substring(0, name.length() - 1) : name;
  }

  private static Setting<Set<String>> list(String key, String help, String verb) {
    return Setting.<Set<String>>of(
            key,
            "names",
            help + ", separated by commas. A name that ends in ? need not exist.",
            text ->
                Arrays.stream(text.toLowerCase(Locale.ROOT).split(","))
                    .map(String::strip)
                    .filter(name -> !name.isEmpty())
                    .collect(Collectors.toUnmodifiableSet()))
        .requiring(
            names ->
                names.stream()
                    .map(ColumnSettings::plain)
                    .noneMatch(name -> Schema.ofStream(List.of()).positionOf(name) >= 0),
            "VoltDB's own six columns cannot be " + verb)
        .forEachStream();
  }

  private static List<String> keyColumns(String text) {
    List<String> names =
        Arrays.stream(text.split(",", -1))
            .map(name -> name.strip().toLowerCase(Locale.ROOT))
            .distinct()
            .toList();
    if (names.contains("")) {
      throw new IllegalArgumentException("expected column names, such as region,id");
    }
    return names;
  }
}
