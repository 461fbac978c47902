package io.voltlake.sink.admin;

import io.voltlake.sink.config.Setting;
import io.voltlake.sink.lake.AllowedLocations;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import org.slf4j.event.Level;

/** The settings of the HTTP port and of logging. */
public final class AdminSettings {
  /** The shape of a log line. */
  public enum LogFormat {
    TEXT,
    JSON
  }

  public static final Setting<InetSocketAddress> LISTEN =
      Setting.address(
              "admin.listen",
              "Where the daemon serves /healthz, /readyz, /metrics, /status and its page.")
          .withDefault("127.0.0.1:7118");
  public static final Setting<Duration> STUCK_AFTER =
      Setting.duration(
              "admin.stuck.after",
              "How long a stream's rows may wait with no commit before it is shown as stuck.")
          .requiring(time -> !time.isZero(), "must be above 0")
          .withDefault("1m");

  /** With all defaults a healthy row waits up to 5 s in VoltDB, and 5 s more for Kafka's batch. */
  static final Setting<Duration> BEHIND_AFTER =
      Setting.duration(
              "admin.behind.after",
              "With volt.servers, the freshness beyond which a stream is shown as behind.")
          .requiring(time -> !time.isZero(), "must be above 0")
          .withDefault("15s");

  public static final Setting<LogFormat> LOG_FORMAT =
      Setting.choice("log.format", LogFormat.class, "The shape of the lines on stderr.")
          .withDefault("text");
  public static final Setting<Level> LOG_LEVEL =
      Setting.choice("log.level", Level.class, "The least that Voltlake itself logs.")
          .withDefault("info");
  public static final Setting<Level> LIBRARY_LOG_LEVEL =
      Setting.choice(
              "log.libraries", Level.class, "The least that Kafka, Hadoop and other libraries log.")
          .withDefault("error");

  /**
   * The former name of {@link AllowedLocations#SETTING}.
   *
   * @deprecated use {@link AllowedLocations#SETTING}
   */
  @Deprecated public static final Setting<String> ALLOWED_LOCATIONS = AllowedLocations.SETTING;

  public static final List<Setting<?>> ALL =
      List.of(LISTEN, STUCK_AFTER, BEHIND_AFTER, LOG_FORMAT, LOG_LEVEL, LIBRARY_LOG_LEVEL);

  private AdminSettings() {}
}
