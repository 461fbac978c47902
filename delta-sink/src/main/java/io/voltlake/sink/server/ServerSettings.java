package io.voltlake.sink.server;

import io.voltlake.sink.config.Setting;
import java.util.List;

/** The settings that this package reads. */
public final class ServerSettings {
  public static final List<Setting<?>> ALL = List.of();

  private ServerSettings() {}
}
