package io.voltlake.sink.text;

import io.voltlake.sink.config.Setting;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.TimeZone;
import java.util.TreeMap;

/** What the Kafka and file routes must be told about the text that they read. */
public final class TextSettings {
  /** The exporters' {@code binaryencoding}. */
  public enum BinaryEncoding {
    HEX,
    BASE64
  }

  /** Which instant to take for a local time that occurs twice. */
  public enum RepeatedHour {
    REFUSE,
    NEAREST,
    EARLIER,
    LATER
  }

  public static final Setting<Duration> BATCH_MAX_DELAY =
      Setting.duration("batch.max.delay", "The longest that Kafka and file rows wait for a commit.")
          .withDefault("5s");
  public static final Setting<Path> SCHEMA_DDL =
      Setting.path(
          "schema.ddl",
          "A file of VoltDB DDL; gives columns and types to the Kafka and file routes.");
  public static final Setting<NavigableMap<Instant, Path>> SCHEMA_CHANGES =
      Setting.of(
          "schema.changes",
          "time=path, ...",
          "Later versions of the DDL, each with the export time from which it holds.",
          TextSettings::changes);
  public static final Setting<Duration> SCHEMA_TOLERANCE =
      Setting.duration(
              "schema.tolerance",
              "How far the times in schema.changes may be off. Within it, a row's number of"
                  + " fields picks between the two versions.")
          .withDefault("0s");
  public static final Setting<TimeZone> TIME_ZONE =
      Setting.of("export.timezone", "time zone", "The exporter's timezone.", TextSettings::zone)
          .withDefault("UTC")
          .whenEmpty("UTC")
          .forEachStream();
  public static final Setting<RepeatedHour> REPEATED_HOUR =
      Setting.choice(
              "export.repeated.hour",
              RepeatedHour.class,
              "How to read a local time that occurs twice as clocks go back; nearest means"
                  + " nearest to the row's export time.")
          .withDefault("refuse")
          .forEachStream();
  public static final Setting<String> TIMESTAMP_FORMAT =
      Setting.of(
              "export.timestamp.format",
              "pattern",
              "The SimpleDateFormat pattern of TIMESTAMP values.",
              TimestampParser::checkedPattern)
          .withDefault(TimestampParser.EXPORTER_PATTERN)
          .forEachStream();
  public static final Setting<BinaryEncoding> BINARY_ENCODING =
      Setting.choice(
              "export.binaryencoding", BinaryEncoding.class, "The exporter's binaryencoding.")
          .withDefault("hex")
          .whenEmpty("hex")
          .forEachStream();
  public static final Setting<Boolean> SKIP_INTERNALS =
      Setting.of(
              "export.skipinternals",
              "true, false",
              "The exporter's skipinternals. Such rows have no identity, so this needs"
                  + " export.at.least.once.",
              Boolean::parseBoolean)
          .withDefault("false")
          .whenEmpty("false")
          .forEachStream();
  public static final Setting<Boolean> AT_LEAST_ONCE =
      Setting.flag(
              "export.at.least.once",
              "Accepts that rows written with skipinternals may be stored more than once.")
          .withDefault("false")
          .forEachStream();
  public static final List<Setting<?>> ALL =
      List.of(
          BATCH_MAX_DELAY,
          SCHEMA_DDL,
          SCHEMA_CHANGES,
          SCHEMA_TOLERANCE,
          TIME_ZONE,
          REPEATED_HOUR,
          TIMESTAMP_FORMAT,
          BINARY_ENCODING,
          SKIP_INTERNALS,
          AT_LEAST_ONCE);

  private TextSettings() {}

  private static NavigableMap<Instant, Path> changes(String text) {
    NavigableMap<Instant, Path> changes = new TreeMap<>();
    for (String change : text.split(",", -1)) {
      String[] parts = change.split("=", 2);
      try {
        Instant from = Instant.parse(parts[0].strip());
        if (parts.length < 2 || changes.put(from, Path.of(parts[1].strip())) != null) {
          throw new IllegalArgumentException("expected one file for " + from);
        }
      } catch (DateTimeException e) {
        throw new IllegalArgumentException(
            "expected a list such as 2026-03-01T09:30:00Z=v2.sql, 2026-06-01T00:00:00Z=v3.sql", e);
      }
    }
    return changes;
  }

  /**
   * Reads a name as the exporters do. They take one that TimeZone does not know, such as UTC+2, for
   * GMT. Here it could as well be a typo, or mean the offset. Either guess could store every
   * timestamp wrongly, so it is refused.
   */
  private static TimeZone zone(String name) {
    TimeZone zone = TimeZone.getTimeZone(name);
    if (zone.getID().equals("GMT") && !name.matches("(?i)z|(gmt|utc?)?([+-]?[0:]+)?")) {
      throw new IllegalArgumentException(
          "expected a zone such as UTC, America/New_York or GMT+05:30. VoltDB's exporters take any other name for GMT, so if yours has this one, set UTC here. If it really writes an offset, give that after GMT");
    }
    return zone;
  }
}
