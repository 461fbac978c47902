package io.voltlake.sink.connect;

import io.voltlake.sink.config.Declarations;
import io.voltlake.sink.config.Setting;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.daemon.AllSettings;
import io.voltlake.sink.kafka.KafkaRoute;
import io.voltlake.sink.kafka.KafkaSettings;
import io.voltlake.sink.lake.AllowedLocations;
import io.voltlake.sink.lake.LakeSettings;
import io.voltlake.sink.storage.StorageSettings;
import io.voltlake.sink.text.TextSettings;
import io.voltlake.sink.volt.VoltSettings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Finds Voltlake's settings in a connector's configuration, and what is wrong with it. */
final class ConnectorSettings {
  static final String PREFIX = "voltlake.";
  static final String ASSIGNOR = "consumer.override.partition.assignment.strategy";

  private static final String BYTES = "org.apache.kafka.connect.converters.ByteArrayConverter";
  private static final Map<String, String> REQUIRED =
      Map.of(
          ASSIGNOR,
          WholeTopicAssignor.class.getName(),
          "key.converter",
          BYTES,
          "value.converter",
          BYTES);

  private ConnectorSettings() {}

  static Settings of(Map<String, String> configuration) {
    return new Settings(own(configuration));
  }

  private static Map<String, String> own(Map<String, String> configuration) {
    Map<String, String> own = new TreeMap<>();
    configuration.forEach(
        (key, value) -> {
          if (key.startsWith(PREFIX) && value != null) {
            own.put(key.substring(PREFIX.length()), value);
          }
        });
    return own;
  }

  /** Every problem, by the key that has it. Reads the DDL, but opens no connection. */
  static Map<String, String> problems(Map<String, String> configuration) {
    Map<String, String> problems = new TreeMap<>();
    REQUIRED.forEach(
        (key, value) -> {
          if (!value.equals(configuration.get(key))) {
            problems.put(key, "set " + key + " to " + value);
          }
        });
    if (!Objects.requireNonNullElse(configuration.get("transforms"), "").isBlank()) {
      problems.put(
          "transforms",
          "remove transforms: a table's offsets must account for every message as it was sent");
    }
    Map<String, String> own = own(configuration);
    Declarations declarations = new Declarations(AllSettings.ALL);
    own.forEach(
        (key, value) ->
            declarations
                .problem(key, value)
                .ifPresent(problem -> problems.put(PREFIX + key, problem)));
    for (Setting<?> needed : List.of(StorageSettings.LAKE_URI, KafkaSettings.BOOTSTRAP_SERVERS)) {
      if (own.getOrDefault(needed.key(), "").isEmpty()) {
        problems.put(PREFIX + needed.key(), PREFIX + needed.key() + " is not set");
      }
    }
    return problems.isEmpty() ? problemsAcrossKeys(new Settings(own)) : problems;
  }

  private static Map<String, String> problemsAcrossKeys(Settings settings) {
    Map<String, String> problems = new TreeMap<>();
    AllowedLocations.problems(settings)
        .forEach(
            problem ->
                problems.merge(
                    PREFIX + StorageSettings.LAKE_URI.key(), problem, (a, b) -> a + "; " + b));
    try {
      LakeSettings.check(settings);
    } catch (SettingsException e) {
      problems.put(PREFIX + StorageSettings.LAKE_URI.key(), String.valueOf(e.getMessage()));
    }
    try {
      VoltSettings.check(settings);
    } catch (SettingsException e) {
      problems.put(PREFIX + VoltSettings.SERVERS.key(), String.valueOf(e.getMessage()));
    }
    try {
      KafkaRoute.check(settings);
    } catch (SettingsException e) {
      String problem = String.valueOf(e.getMessage());
      Setting<?> culprit =
          problem.startsWith("kafka.") ? KafkaSettings.BOOTSTRAP_SERVERS : TextSettings.SCHEMA_DDL;
      problems.put(PREFIX + culprit.key(), problem);
    }
    return problems;
  }
}
