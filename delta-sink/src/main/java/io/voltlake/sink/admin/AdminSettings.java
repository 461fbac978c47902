package io.voltlake.sink.admin;

import io.voltlake.sink.config.Setting;
import java.util.List;

/** The settings that this package reads. */
public final class AdminSettings {
  public static final List<Setting<?>> ALL = List.of();

  private AdminSettings() {}
}
