package io.voltlake.sink.storage;

import io.voltlake.sink.config.Setting;
import java.util.List;

/** Where the lake is and how to reach it. */
public final class StorageSettings {
  public static final Setting<String> LAKE_URI =
      Setting.text(
          "lake.uri", "The lake: a directory, file:, s3://bucket/prefix or s3a://bucket/prefix.");

  public static final List<Setting<?>> ALL = List.of(LAKE_URI);

  private StorageSettings() {}
}
