package io.voltlake.sink.server;

import static io.voltlake.connector.wire.SecuritySettings.FILE;
import static io.voltlake.connector.wire.SecuritySettings.KEYSTORE;
import static io.voltlake.connector.wire.SecuritySettings.PASSWORD;
import static io.voltlake.connector.wire.SecuritySettings.TRUSTSTORE;

import io.voltlake.connector.wire.Credentials;
import io.voltlake.connector.wire.Frame;
import io.voltlake.connector.wire.SecuritySettings;
import io.voltlake.connector.wire.Tls;
import io.voltlake.sink.config.Setting;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.lake.LakeSettings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where connectors connect, and who may. */
public final class ServerSettings {
  public static final Setting<InetSocketAddress> LISTEN =
      Setting.address("listen", "Where connectors connect.").withDefault("127.0.0.1:7117");
  static final Setting<Boolean> WITHOUT_TOKEN =
      Setting.flag("listen.without.token", "Allows listening beyond loopback with no token.")
          .withDefault("false");
  static final Setting<Integer> MAX_CONNECTIONS =
      Setting.count(
              "listen.max.connections",
              "The most connections from connectors; each stream partition uses one.")
          .withDefault("1024")
          .requiring(count -> count > 0, "must be at least 1");
  static final Setting<Long> MEMORY =
      Setting.size("listen.memory", "The most memory that received, uncommitted rows may take.")
          .withDefault("48MB")
          .requiring(bytes -> bytes >= 2L * Frame.MAX_ROWS_BYTES, "must be at least 16MB");
  static final Setting<Duration> TIMEOUT =
      Setting.duration("listen.timeout", "How long a peer may stall in a handshake or a frame.")
          .withDefault("10s")
          .requiring(time -> time.toMillis() >= 100, "must be at least 100ms");

  private static final List<Setting<String>> SECURITY =
      List.of(
          Setting.text(SecuritySettings.TOKEN, "The secret that connectors must prove.").asSecret(),
          file(SecuritySettings.TOKEN + FILE, "A file that holds the token."),
          file(KEYSTORE, "The daemon's key and certificate (PKCS12 or JKS). Turns TLS on."),
          Setting.text(KEYSTORE + PASSWORD, "The keystore's password.").asSecret(),
          file(KEYSTORE + PASSWORD + FILE, "A file that holds the keystore's password."),
          file(
              TRUSTSTORE,
              "The CAs of connectors' certificates (PEM, PKCS12 or JKS). Turns mutual TLS on."),
          Setting.text(TRUSTSTORE + PASSWORD, "The truststore's password, unless it is PEM.")
              .asSecret(),
          file(TRUSTSTORE + PASSWORD + FILE, "A file that holds the truststore's password."));

  public static final List<Setting<?>> ALL =
      Stream.<Setting<?>>concat(
              Stream.of(LISTEN, WITHOUT_TOKEN, MAX_CONNECTIONS, MEMORY, TIMEOUT), SECURITY.stream())
          .toList();

  private ServerSettings() {}

  /**
   * Checks these settings against each other, and the files that they name. Opens no port.
   *
   * @throws SettingsException with a line for each problem
   */
  public static void check(Settings settings) {
    List<String> problems = problems(settings);
    if (!problems.isEmpty()) {
      throw new SettingsException(String.join("\n", problems));
    }
  }

  private static List<String> problems(Settings settings) {
    List<String> problems = new ArrayList<>();
    SecuritySettings security = security(settings);
    InetSocketAddress listen = settings.get(LISTEN);
    String where = "listen=" + listen.getHostString() + ":" + listen.getPort();
    boolean hasToken =
        security.has(SecuritySettings.TOKEN) || security.has(SecuritySettings.TOKEN + FILE);
    if (listen.isUnresolved()) {
      problems.add(where + ": no host has that name");
    } else if (!listen.getAddress().isLoopbackAddress()
        && !hasToken
        && !settings.get(WITHOUT_TOKEN)) {
      problems.add(
          where
              + " lets anyone on the network write to the lake. Set token.file, or allow it with "
              + WITHOUT_TOKEN.key()
              + "=true");
    }
    try {
      security.token();
    } catch (IOException e) {
      problems.add(String.valueOf(e.getMessage()));
    }
    try {
      tls(settings);
    } catch (IOException e) {
      problems.add(String.valueOf(e.getMessage()));
    }
    return problems;
  }

  static Credentials credentials(Settings settings) throws IOException {
    return new Credentials(
        settings.get(LakeSettings.SOURCE), security(settings).token(), tls(settings));
  }

  private static @Nullable Tls tls(Settings settings) throws IOException {
    SecuritySettings security = security(settings);
    for (Setting<String> setting : SECURITY) {
      String key = setting.key();
      String needed = key.startsWith(TRUSTSTORE + PASSWORD) ? TRUSTSTORE : KEYSTORE;
      if (key.startsWith("tls.") && security.has(key) && !security.has(needed)) {
        throw new IOException(key + " has no effect without " + needed + "; set both or neither");
      }
    }
    return security.has(KEYSTORE) ? security.tls() : null;
  }

  private static SecuritySettings security(Settings settings) {
    Map<String, String> values = new HashMap<>();
    SECURITY.forEach(
        setting -> settings.find(setting).ifPresent(value -> values.put(setting.key(), value)));
    return new SecuritySettings(values);
  }

  private static Setting<String> file(String key, String help) {
    return Setting.of(key, "path", help, text -> text);
  }
}
