package io.voltlake.sink.catalog;

import io.voltlake.sink.config.Setting;
import java.util.List;

/** The settings that this package reads. */
public final class CatalogSettings {
  public static final List<Setting<?>> ALL = List.of();

  private CatalogSettings() {}
}
