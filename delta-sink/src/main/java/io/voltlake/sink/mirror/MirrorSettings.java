package io.voltlake.sink.mirror;

import io.voltlake.sink.config.Setting;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.maintenance.MaintenanceSettings;
import io.voltlake.sink.volt.VoltSettings;
import java.time.Duration;
import java.util.List;

/** Which tables have mirrors, and how those are kept. */
public final class MirrorSettings {
  public static final Setting<Boolean> ENABLED = MaintenanceSettings.MIRROR;

  static final Setting<Duration> INTERVAL =
      Setting.duration("mirror.interval", "The least time between two rounds of a mirror.")
          .withDefault("10s")
          .forEachStream();

  static final Setting<Boolean> DELETION_VECTORS =
      Setting.flag(
              "mirror.deletion.vectors",
              "Whether a mirror marks old rows instead of rewriting their files. It suits large tables, and needs readers of protocol (3, 7).")
          .withDefault("false")
          .forEachStream();

  static final Setting<Integer> SYNC_RATE =
      Setting.count(
              "sync.rate",
              "The most rows a second that a sync reads from VoltDB. 0 means no limit.")
          .withDefault("20000")
          .forEachStream();

  public static final List<Setting<?>> ALL =
      List.of(ENABLED, INTERVAL, DELETION_VECTORS, SYNC_RATE);

  private MirrorSettings() {}

  /** Whether any stream may have a mirror. */
  public static boolean anyEnabled(Settings settings) {
    return settings.get(ENABLED)
        || settings.streams().stream().anyMatch(stream -> settings.forStream(stream).get(ENABLED));
  }

  /** {@code settings} are those of one stream. */
  static boolean followsCuts(Settings settings) {
    return VoltSettings.takesCuts(settings) && settings.get(VoltSettings.CUT_INCLUDE);
  }
}
