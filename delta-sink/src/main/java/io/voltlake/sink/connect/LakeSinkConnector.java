package io.voltlake.sink.connect;

import io.voltlake.sink.kafka.KafkaSettings;
import io.voltlake.sink.lake.LakeSettings;
import io.voltlake.sink.storage.StorageSettings;
import io.voltlake.sink.text.TextSettings;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkConnector;

/**
 * The plug-in's entry point. Its settings are the daemon's, each with {@code voltlake.} in front.
 */
public final class LakeSinkConnector extends SinkConnector {
  private Map<String, String> configuration = Map.of();

  static String release() {
    return Objects.requireNonNullElse(
        LakeSinkConnector.class.getPackage().getImplementationVersion(), "unknown");
  }

  @Override
  public String version() {
    return release();
  }

  @Override
  public ConfigDef config() {
    ConfigDef definition = new ConfigDef();
    Stream.of(StorageSettings.ALL, LakeSettings.ALL, TextSettings.ALL, KafkaSettings.ALL)
        .flatMap(List::stream)
        .filter(setting -> !setting.key().endsWith("*"))
        .distinct()
        .forEach(
            setting ->
                definition.define(
                    ConnectorSettings.PREFIX + setting.key(),
                    setting.secret() ? ConfigDef.Type.PASSWORD : ConfigDef.Type.STRING,
                    setting.defaultValue(),
                    ConfigDef.Importance.MEDIUM,
                    setting.help()));
    return definition;
  }

  @Override
  public Config validate(Map<String, String> proposed) {
    Map<String, ConfigValue> values = new LinkedHashMap<>();
    config().validate(proposed).forEach(value -> values.put(value.name(), value));
    ConnectorSettings.problems(proposed)
        .forEach(
            (key, problem) ->
                values.computeIfAbsent(key, ConfigValue::new).addErrorMessage(problem));
    return new Config(List.copyOf(values.values()));
  }

  @Override
  public void start(Map<String, String> given) {
    Map<String, String> problems = ConnectorSettings.problems(given);
    if (!problems.isEmpty()) {
      throw new ConnectException(String.join("; ", problems.values()));
    }
    configuration = given;
  }

  @Override
  public Class<? extends Task> taskClass() {
    return LakeSinkTask.class;
  }

  /** Tasks are alike; the assignor shares out the topics. */
  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    return Collections.nCopies(maxTasks, configuration);
  }

  @Override
  public void stop() {}
}
