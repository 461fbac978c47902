package io.voltlake.sink.lake;

import io.voltlake.sink.columns.ColumnLists;
import io.voltlake.sink.columns.ColumnSettings;
import io.voltlake.sink.commit.Partitioning;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.config.Setting;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.parquet.Compression;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Whose the tables are, where each is and how it is laid out. */
public final class LakeSettings {
  /** What to do when another engine changes a table's rows. */
  public enum ForeignChanges {
    WARN,
    HALT
  }

  static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}_$.-]{0,127}");
  static final String NAME_RULE =
      "must start with a letter or digit, and have at most 128 letters, digits or any of _$.-";

  public static final Setting<String> SOURCE =
      Setting.text("source", "The name of the database that feeds these tables.")
          .withDefault("voltdb");
  public static final Setting<String> ENVIRONMENT =
      Setting.text(
          "environment",
          "The environment's name, which --env sets. Tables carry it as voltlake.environment.");
  public static final Setting<String> OWNER =
      Setting.text(
              "owner", "The team that answers for the tables. They carry it as voltlake.owner.")
          .forEachStream();
  public static final Setting<Duration> LEASE =
      Setting.duration("writer.lease", "How long a silent writer keeps its tables.")
          .requiring(
              time -> time.toMillis() >= 500 && time.toHours() < 24,
              "must be at least 500ms and under 24h")
          .withDefault("10s");
  public static final Setting<String> TABLE_NAME =
      Setting.text(
              "table.name",
              "A stream's directory under lake.uri, if not the stream's name in lower case.")
          .requiring(name -> NAME.matcher(name).matches(), NAME_RULE)
          .forEachStream();
  public static final Setting<String> TABLE_LOCATION =
      Setting.text(
              "table.location", "A stream's table as a full location, if it is not under lake.uri.")
          .forEachStream();
  public static final Setting<Pattern> TABLE_NAME_PATTERN =
      Setting.of(
          "table.name.pattern",
          "regular expression",
          "What the whole name of every stream's table must match.",
          Pattern::compile);
  public static final Setting<Partitioning> PARTITION_BY =
      Setting.of(
              "partition.by",
              "layout",
              "How a new table is partitioned: date or hour of the export time, date:COLUMN of a timestamp or date, hour:COLUMN of a timestamp, value:COLUMN, or none.",
              Partitioning::parse)
          .withDefault("date")
          .forEachStream();
  public static final Setting<Compression> COMPRESSION =
      Setting.choice("compression", Compression.class, "The codec of new data files.")
          .withDefault("snappy")
          .forEachStream();
  public static final Setting<Set<String>> EXCLUDED_COLUMNS = ColumnSettings.EXCLUDE;
  public static final Setting<ForeignChanges> FOREIGN_CHANGES =
      Setting.choice(
              "foreign.changes",
              ForeignChanges.class,
              "Whether a stream goes on with a warning, or halts, when another engine changes its table's rows.")
          .withDefault("warn")
          .forEachStream();

  public static final List<Setting<?>> ALL =
      List.of(
          SOURCE,
          ENVIRONMENT,
          OWNER,
          LEASE,
          TABLE_NAME,
          TABLE_LOCATION,
          TABLE_NAME_PATTERN,
          PARTITION_BY,
          COMPRESSION,
          EXCLUDED_COLUMNS,
          ColumnSettings.HASH,
          ColumnSettings.KEY,
          FOREIGN_CHANGES);

  private LakeSettings() {}

  /** Checks the names and places of the streams that have settings of their own. */
  public static void check(Settings settings) {
    List<String> problems = new ArrayList<>();
    for (Setting<String> single : List.of(TABLE_NAME, TABLE_LOCATION)) {
      settings
          .find(single)
          .ifPresent(
              value ->
                  problems.add(
                      "%s would send every stream to one table. Write stream.NAME.%s instead."
                          .formatted(single.key(), single.key())));
    }
    for (String stream : settings.streams()) {
      try {
        new TableLayout(settings, TableId.of(stream)).checkName();
      } catch (Refusal refusal) {
        problems.add(String.valueOf(refusal.getMessage()));
      }
    }
    if (!problems.isEmpty()) {
      throw new SettingsException(String.join("\n", problems));
    }
    ColumnLists.check(settings);
  }
}
