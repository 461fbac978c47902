package io.voltlake.sink.text;

import io.voltlake.sink.config.Setting;
import java.time.Duration;
import java.util.List;

/** The settings that this package reads. */
public final class TextSettings {
  public static final Setting<Duration> BATCH_MAX_DELAY =
      Setting.duration("batch.max.delay", "The longest that Kafka and file rows wait for a commit.")
          .withDefault("5s");
  public static final List<Setting<?>> ALL = List.of(BATCH_MAX_DELAY);

  private TextSettings() {}
}
