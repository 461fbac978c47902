package io.voltlake.connector.wire;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a daemon listens. The host is looked up again for each connection. */
public final class SinkAddress {
  private static final Pattern FORM =
      Pattern.compile("(?:\\[([0-9A-Za-z:.%]+)]|([\\w.-]+)):(\\d{1,5})");

  private final String host;
  private final int port;

  public SinkAddress(String host, int port) {
    this.host = host;
    this.port = port;
  }

  public static SinkAddress parse(String text) {
    Matcher parts = FORM.matcher(text.trim());
    int port = parts.matches() ? Integer.parseInt(parts.group(3)) : 0;
    if (port < 1 || port > 65_535) {
      throw new IllegalArgumentException(
          "'" + text + "' is not host:port, such as 127.0.0.1:7117 or [::1]:7117");
    }
    return new SinkAddress(parts.group(1) != null ? parts.group(1) : parts.group(2), port);
  }

  String host() {
    return host;
  }

  int port() {
    return port;
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
