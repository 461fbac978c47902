package io.voltlake.sink.lake;

import io.voltlake.sink.config.Setting;
import java.util.List;

/** The settings that this package reads. */
public final class LakeSettings {
  public static final Setting<String> SOURCE =
      Setting.text("source", "The name of the database that feeds these tables.")
          .withDefault("voltdb");
  public static final List<Setting<?>> ALL = List.of(SOURCE);

  private LakeSettings() {}
}
