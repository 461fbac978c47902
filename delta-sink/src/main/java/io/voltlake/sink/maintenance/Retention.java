package io.voltlake.sink.maintenance;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.config.Settings;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How long a table keeps what it no longer needs. The table's properties are the authority. */
public record Retention(Duration files, Optional<Duration> log) {
  /**
   * Delta's defaults are a week for files and 30 days for the log. At one commit a second, a week
   * would leave 600,000 tombstones.
   */
  static final Duration FOR_NEW_TABLES = Duration.ofHours(6);

  private static final String FILES = "delta.deletedFileRetentionDuration";
  private static final String LOG = "delta.logRetentionDuration";
  private static final Pattern PART = Pattern.compile("\\s*(\\d{1,9})\\s+([a-z]+?)s?\\b");
  private static final Map<String, Duration> UNITS =
      Map.of(
          "week",
          Duration.ofDays(7),
          "day",
          Duration.ofDays(1),
          "hour",
          Duration.ofHours(1),
          "minute",
          Duration.ofMinutes(1),
          "second",
          Duration.ofSeconds(1),
          "millisecond",
          Duration.ofMillis(1),
          "microsecond",
          Duration.ofNanos(1000));

  /** The properties of a new table. */
  public static Map<String, String> defaults() {
    return Map.of(FILES, format(FOR_NEW_TABLES), LOG, format(FOR_NEW_TABLES));
  }

  /** A mirror replaces files in every round, so it keeps them for less long. */
  public static Map<String, String> defaultsOfMirrors() {
    return Map.of(FILES, format(Duration.ofHours(1)), LOG, format(Duration.ofHours(1)));
  }

  /** The properties that the settings ask for. */
  public static Map<String, String> properties(Settings settings) {
    Map<String, String> properties = new HashMap<>();
    settings
        .find(MaintenanceSettings.FILE_RETENTION)
        .ifPresent(time -> properties.put(FILES, format(time)));
    settings
        .find(MaintenanceSettings.LOG_RETENTION)
        .ifPresent(time -> properties.put(LOG, format(time)));
    return properties;
  }

  static Retention of(TableDefinition table) throws Refusal {
    Map<String, String> properties = table.properties();
    boolean cleansLog = !"false".equalsIgnoreCase(properties.get("delta.enableExpiredLogCleanup"));
    return new Retention(
        parse(FILES, properties.getOrDefault(FILES, "1 week")),
        cleansLog
            ? Optional.of(parse(LOG, properties.getOrDefault(LOG, "30 days")))
            : Optional.empty());
  }

  private static String format(Duration time) {
    long seconds = time.toSeconds();
    return seconds % 3600 == 0
        ? "interval " + time.toHours() + " hours"
        : "interval " + seconds + " seconds";
  }

  private static Duration parse(String property, String value) throws Refusal {
    String text = value.strip().toLowerCase(Locale.ROOT).replaceFirst("^interval", "");
    Matcher part = PART.matcher(text);
    Duration total = Duration.ZERO;
    do {
      Duration unit = part.lookingAt() ? UNITS.get(part.group(2)) : null;
      if (unit == null) {
        throw Refusal.incompatible(
            "the table property %s is '%s', so nothing is deleted. Set it to a time such as 'interval 6 hours'."
                .formatted(property, value));
      }
      total = total.plus(unit.multipliedBy(Long.parseLong(part.group(1))));
      part.region(part.end(), text.length());
    } while (part.regionStart() < text.length());
    return total;
  }
}
