package io.voltlake.connector.target;

import static io.voltlake.connector.wire.SecuritySettings.FILE;
import static io.voltlake.connector.wire.SecuritySettings.KEYSTORE;
import static io.voltlake.connector.wire.SecuritySettings.PASSWORD;
import static io.voltlake.connector.wire.SecuritySettings.TOKEN;
import static io.voltlake.connector.wire.SecuritySettings.TRUSTSTORE;

import io.voltlake.connector.wire.Credentials;
import io.voltlake.connector.wire.SecuritySettings;
import io.voltlake.connector.wire.SinkAddress;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.TreeSet;
import javax.crypto.Cipher;

/** The connector's properties. All that is wrong with them is reported together, by name. */
final class ConnectorSettings {
  private static final String SINK = "sink";
  private static final String SOURCE = "source";
  private static final String TIMEOUT = "timeout";
  private static final String TLS_ENABLED = "tls.enabled";
  private static final List<String> KNOWN =
      Arrays.asList(
          SINK,
          SOURCE,
          TIMEOUT,
          TOKEN + FILE,
          TLS_ENABLED,
          TRUSTSTORE,
          TRUSTSTORE + PASSWORD,
          TRUSTSTORE + PASSWORD + FILE,
          KEYSTORE,
          KEYSTORE + PASSWORD,
          KEYSTORE + PASSWORD + FILE);

  private final Map<String, String> values = new TreeMap<>();
  private final List<String> problems = new ArrayList<>();
  private final List<SinkAddress> sinks = new ArrayList<>();
  private final String source;
  private final Duration timeout;
  private final boolean tls;

  ConnectorSettings(Properties properties) {
    for (String name : new TreeSet<>(properties.stringPropertyNames())) {
      String value = properties.getProperty(name, "").trim();
      if (!KNOWN.contains(name) && !name.startsWith("__")) { // VoltDB's own start with "__".
        problems.add("unknown property " + name + " (known: " + String.join(", ", KNOWN) + ")");
      } else if (value.isEmpty() && KNOWN.contains(name)) {
        problems.add(name + " is empty");
      } else {
        values.put(name, value);
      }
    }
    readSinks();
    source = matching(SOURCE, "voltdb", "\\P{Cc}{1,255}", "one line of at most 255 characters");
    String seconds = matching(TIMEOUT, "5s", "([2-9]|[1-9]\\d{1,2})s", "2s to 999s");
    timeout = Duration.ofSeconds(Long.parseLong(seconds.replace("s", "")));
    tls = readTls();
    if (!problems.isEmpty()) {
      throw new IllegalArgumentException("Voltlake connector: " + String.join("; ", problems));
    }
  }

  private void readSinks() {
    String list = values.get(SINK);
    if (list == null) {
      problems.add(SINK + " is not set (the daemon's host:port, or several separated by commas)");
      return;
    }
    for (String address : list.split(",", -1)) {
      try {
        sinks.add(SinkAddress.parse(address));
      } catch (IllegalArgumentException e) {
        problems.add(SINK + ": " + e.getMessage());
      }
    }
  }

  private boolean readTls() {
    for (String store : Arrays.asList(KEYSTORE, TRUSTSTORE)) {
      if (!values.containsKey(store)
          && values.keySet().stream().anyMatch(key -> key.startsWith(store))) {
        problems.add(store + PASSWORD + " is set without " + store);
      }
    }
    boolean hasStore = values.containsKey(KEYSTORE) || values.containsKey(TRUSTSTORE);
    boolean enabled =
        Boolean.parseBoolean(
            matching(TLS_ENABLED, String.valueOf(hasStore), "(?i)true|false", "true or false"));
    if (hasStore && !enabled) {
      problems.add(TLS_ENABLED + " is false, but " + KEYSTORE + " or " + TRUSTSTORE + " is set");
    }
    return enabled;
  }

  private String matching(String name, String otherwise, String pattern, String expected) {
    String value = values.getOrDefault(name, otherwise);
    if (value.matches(pattern)) {
      return value;
    }
    problems.add(name + "=" + value + ": expected " + expected);
    return otherwise;
  }

  List<SinkAddress> sinks() {
    return sinks;
  }

  Duration timeout() {
    return timeout;
  }

  Credentials readCredentials() throws IOException {
    if (tls) {
      checkCiphers();
    }
    SecuritySettings security = new SecuritySettings(values);
    return new Credentials(source, security.token(), tls ? security.tls() : null);
  }

  /**
   * javax.crypto makes an http URL as it starts, and VoltDB 10 takes over the JVM's URL handlers.
   */
  private static void checkCiphers() throws IOException {
    try {
      Cipher.getInstance("AES/GCM/NoPadding");
    } catch (GeneralSecurityException | LinkageError e) {
      throw new IOException(
          "tls.* needs javax.crypto, which cannot start in this JVM. Start VoltDB with"
              + " --add-opens=java.base/sun.net.www.protocol.http=ALL-UNNAMED in VOLTDB_OPTS",
          e);
    }
  }
}
