package io.voltlake.sink.maintenance;

import io.voltlake.sink.config.Setting;
import java.util.List;

/** The settings that this package reads. */
public final class MaintenanceSettings {
  public static final List<Setting<?>> ALL = List.of();

  private MaintenanceSettings() {}
}
