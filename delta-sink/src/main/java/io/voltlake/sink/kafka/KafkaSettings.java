package io.voltlake.sink.kafka;

import io.voltlake.sink.config.Setting;
import java.util.List;

/** The settings that this package reads. */
public final class KafkaSettings {
  public static final List<Setting<?>> ALL = List.of();

  private KafkaSettings() {}
}
