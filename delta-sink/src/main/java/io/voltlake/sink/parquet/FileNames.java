package io.voltlake.sink.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.storage.ObjectStore;
import java.net.URLEncoder;
import java.util.HexFormat;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The names of data files. Ours hold their creation time, for vacuum's horizon. */
public final class FileNames {
  private static final Pattern OURS =
      Pattern.compile("(?:.*/)?volt-(\\d{1,18})-[0-9a-f]{16}\\.parquet");
  private static final Pattern ABSOLUTE = Pattern.compile("^([a-zA-Z][a-zA-Z0-9+.-]*:)?/+");
  private static final int MAX_VALUE_CHARACTERS = 120;

  private FileNames() {}

  static String newKey(TableDefinition table, @Nullable String partitionValue, long createdMillis) {
    String directory =
        table.partitionColumns().stream()
            .map(
                column ->
                    escape(column)
                        + "="
                        + (partitionValue == null
                            ? "__HIVE_DEFAULT_PARTITION__"
                            : directoryName(partitionValue))
                        + "/")
            .collect(Collectors.joining());
    return directory
        + "volt-"
        + createdMillis
        + "-"
        + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong())
        + ".parquet";
  }

  /** When a file of ours was created; empty for another engine's. */
  public static OptionalLong createdMillis(String key) {
    Matcher name = OURS.matcher(key);
    return name.matches() ? OptionalLong.of(Long.parseLong(name.group(1))) : OptionalLong.empty();
  }

  /**
   * The key of a file in its table's store. The log may also name a file by its full URI, as in
   * {@code file:/lake/orders/1.parquet} or {@code s3a://lake/orders/1.parquet}.
   */
  static String keyIn(ObjectStore store, String key) throws Refusal {
    if (!ABSOLUTE.matcher(key).find()) {
      return key;
    }
    String root = ABSOLUTE.matcher(store.uri("")).replaceFirst("").replaceFirst("/?$", "/");
    String path = ABSOLUTE.matcher(key).replaceFirst("");
    if (!path.startsWith(root)) {
      throw Refusal.incompatible(
          "%s: another engine added the file %s, which is outside the table. Have that engine rewrite it into the table, as OPTIMIZE does."
              .formatted(store.uri(""), key));
    }
    return path.substring(root.length());
  }

  /** Whether a directory at the top of a table is one of its partitions. */
  public static boolean isPartitionDirectory(TableDefinition table, String name) {
    return table.partitionColumns().stream()
        .anyMatch(column -> name.startsWith(escape(column) + "=") || name.startsWith(column + "="));
  }

  /** The log holds URIs. In a key of ours, only the percent sign needs escaping. */
  static String logPath(String key) {
    return key.replace("%", "%25");
  }

  /** A long value is cut short. That is safe, since readers take the value from the log. */
  private static String directoryName(String value) {
    String escaped = escape(value);
    return escaped.length() <= MAX_VALUE_CHARACTERS
        ? escaped
        : escaped.substring(0, MAX_VALUE_CHARACTERS).replaceFirst("%.?$", "");
  }

  /** Percent-encodes all but letters, digits and {@code _-.}. */
  private static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A");
  }
}
