package io.voltlake.sink.files;

import io.voltlake.sink.config.Setting;
import java.util.List;

/** The settings that this package reads. */
public final class ImportSettings {
  public static final List<Setting<?>> ALL = List.of();

  private ImportSettings() {}
}
