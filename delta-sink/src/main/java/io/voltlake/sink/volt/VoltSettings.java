package io.voltlake.sink.volt;

import io.voltlake.sink.config.Setting;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How to reach VoltDB, and how often to take a cut. */
public final class VoltSettings {
  private static final Pattern SERVER =
      Pattern.compile("(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?");

  public static final Setting<List<String>> SERVERS =
      Setting.of(
          "volt.servers",
          "host:port, ...",
          "VoltDB's client ports, separated by commas. Turns on cuts, the backlog and the catalog.",
          VoltSettings::servers);
  public static final Setting<String> USER =
      Setting.text("volt.user", "The VoltDB user, if security is on. Cuts need ADMIN permission.");
  public static final Setting<String> PASSWORD =
      Setting.text("volt.password", "That user's password.").asSecret();
  static final Setting<Path> TRUSTSTORE =
      Setting.path(
          "volt.tls.truststore",
          "VoltDB's certificate or its CA (PEM, PKCS12 or JKS). Turns TLS to VoltDB on.");
  static final Setting<String> TRUSTSTORE_PASSWORD =
      Setting.text("volt.tls.truststore.password", "That truststore's password, unless it is PEM.")
          .asSecret();
  static final Setting<Duration> FLUSH_INTERVAL =
      Setting.duration(
          "volt.flush.interval",
          "VoltDB's export flush interval, for a server that does not tell it. Never set it higher than it is.");
  public static final Setting<Duration> CUT_INTERVAL =
      Setting.duration(
              "cut.interval", "How often a cut is taken, when volt.servers is set. 0s means never.")
          .requiring(
              time -> time.isZero() || time.toMillis() >= 100, "must be 0s, or at least 100ms")
          .withDefault("10s");
  public static final Setting<Boolean> CUT_INCLUDE =
      Setting.flag(
              "cut.include",
              "Whether cuts cover the stream. Turn it off for one that is exported elsewhere.")
          .withDefault("true")
          .forEachStream();

  public static final List<Setting<?>> ALL =
      List.of(
          SERVERS,
          USER,
          PASSWORD,
          TRUSTSTORE,
          TRUSTSTORE_PASSWORD,
          FLUSH_INTERVAL,
          CUT_INTERVAL,
          CUT_INCLUDE);

  private VoltSettings() {}

  public static boolean isConnected(Settings settings) {
    return settings.find(SERVERS).isPresent();
  }

  public static boolean takesCuts(Settings settings) {
    return isConnected(settings) && !settings.get(CUT_INTERVAL).isZero();
  }

  /** Checks these settings against each other, and the truststore. Connects to nothing. */
  public static void check(Settings settings) {
    // Without this access the client's network thread spins, and calls time out now and then.
    if (isConnected(settings)
        && !Object.class.getModule().isExported("sun.nio.ch", VoltSettings.class.getModule())) {
      throw new SettingsException(
          "volt.servers needs Java to be started with --add-opens=java.base/sun.nio.ch=ALL-UNNAMED. For a Kafka Connect worker, add that to KAFKA_OPTS");
    }
    if (settings.find(TRUSTSTORE_PASSWORD).isPresent() && settings.find(TRUSTSTORE).isEmpty()) {
      throw new SettingsException(
          "volt.tls.truststore.password has no effect without volt.tls.truststore; set both or neither");
    }
    settings.find(TRUSTSTORE).ifPresent(file -> Truststore.read(settings));
  }

  private static List<String> servers(String text) {
    List<String> servers = Arrays.stream(text.split(",", -1)).map(String::strip).toList();
    for (String server : servers) {
      Matcher parts = SERVER.matcher(server);
      if (!parts.matches()
          || (parts.group(1) != null && Integer.parseInt(parts.group(1)) > 65_535)) {
        throw new IllegalArgumentException(
            "expected host:port, or several separated by commas, such as db1:21212,db2:21212");
      }
    }
    return servers;
  }
}
