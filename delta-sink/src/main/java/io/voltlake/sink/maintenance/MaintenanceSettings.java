package io.voltlake.sink.maintenance;

import io.voltlake.sink.config.Setting;
import java.time.Duration;
import java.util.List;

/** How tables are kept fast and small. */
public final class MaintenanceSettings {
  public static final Setting<Boolean> COMPACTION =
      Setting.flag("compaction.enabled", "Whether small files are merged in the background.")
          .withDefault("true")
          .forEachStream();
  public static final Setting<Long> TARGET_SIZE =
      Setting.size("compaction.target.size", "The size towards which files are merged.")
          .requiring(size -> size >= 1 << 10 && size <= 4L << 30, "must be from 1KB to 4GB")
          .withDefault("128MB")
          .forEachStream();
  public static final Setting<Integer> MIN_FILES =
      Setting.count(
              "compaction.min.files",
              "How many files of like size start a merge. More means fewer rewrites of a row, and more small files.")
          .requiring(files -> files >= 2 && files <= 1000, "must be from 2 to 1000")
          .withDefault("20")
          .forEachStream();
  public static final Setting<Integer> CHECKPOINT_INTERVAL =
      Setting.count("checkpoint.interval", "The commits between two checkpoints.")
          .requiring(commits -> commits >= 1 && commits <= 10_000, "must be from 1 to 10000")
          .withDefault("100")
          .forEachStream();
  public static final Setting<Duration> VACUUM_INTERVAL =
      Setting.duration(
              "vacuum.interval",
              "How often expired files and log entries are deleted; 0s means never.")
          .withDefault("10m")
          .forEachStream();
  public static final Setting<Duration> FILE_RETENTION =
      retention(
          "retention.files",
          "How long a replaced data file stays for slow readers and time travel. Sets the table's delta.deletedFileRetentionDuration");
  public static final Setting<Duration> LOG_RETENTION =
      retention(
          "retention.log",
          "How long a log entry stays. Sets the table's delta.logRetentionDuration");

  public static final Setting<Duration> ROW_RETENTION =
      Setting.duration(
              "retention.rows",
              "How long a stream's rows stay, by their export time. Unless it is set, none expires.")
          .requiring(
              time -> time.toSeconds() >= 1 && time.toDays() <= 36_500, "must be from 1s to 36500d")
          .forEachStream();

  /** Declared here since expiry must wait for a mirror, and listed with the mirror's settings. */
  public static final Setting<Boolean> MIRROR =
      Setting.flag(
              "mirror", "Whether to keep <table>_mirror, with one row for each key, as in VoltDB.")
          .withDefault("false")
          .forEachStream();

  public static final List<Setting<?>> ALL =
      List.of(
          COMPACTION,
          TARGET_SIZE,
          MIN_FILES,
          CHECKPOINT_INTERVAL,
          VACUUM_INTERVAL,
          FILE_RETENTION,
          LOG_RETENTION,
          ROW_RETENTION);

  private MaintenanceSettings() {}

  private static Setting<Duration> retention(String key, String help) {
    return Setting.duration(
            key, help + ", which is " + Retention.FOR_NEW_TABLES.toHours() + "h on a new table.")
        .requiring(
            time -> time.toSeconds() >= 1 && time.toDays() <= 36_500, "must be from 1s to 36500d")
        .forEachStream();
  }
}
