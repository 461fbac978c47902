package io.voltlake.sink.cli;

import io.voltlake.sink.admin.AdminSettings;
import io.voltlake.sink.admin.Logging;
import io.voltlake.sink.config.Declarations;
import io.voltlake.sink.config.Loaded;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.config.SettingsLoader;
import io.voltlake.sink.config.Sources;
import io.voltlake.sink.daemon.AllSettings;
import io.voltlake.sink.lake.AllowedLocations;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options by which every command takes its settings. */
final class SettingsOptions {
  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      description = "A file of Java properties (or set VOLTLAKE_CONFIG).")
  private @Nullable String config;

  @Option(
      names = "--env",
      paramLabel = "NAME",
      description = "The environment, whose overlay goes on top of the file (or set VOLTLAKE_ENV).")
  private @Nullable String environment;

  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Sets one key; may be repeated.")
  private List<String> overrides = new ArrayList<>();

  private boolean logsJson;

  /** Loads and checks the settings. The exception lists every problem found. */
  Settings load() {
    Loaded loaded = inspect(true);
    if (!loaded.problems().isEmpty()) {
      throw new SettingsException(loaded.problems());
    }
    return loaded.settings();
  }

  /** As {@link #load}, but returns the problems instead of throwing. */
  Loaded inspect(boolean needsSecrets) {
    String file = orVariable(config, "VOLTLAKE_CONFIG");
    Sources sources =
        new Sources(
            file == null ? null : Path.of(file),
            orVariable(environment, "VOLTLAKE_ENV"),
            System.getenv(),
            overrides);
    Loaded loaded =
        SettingsLoader.load(
            new Declarations(AllSettings.ALL), sources, SettingsOptions::isRule, needsSecrets);
    Settings settings = loaded.settings();
    Logging.apply(settings);
    logsJson = settings.get(AdminSettings.LOG_FORMAT) == AdminSettings.LogFormat.JSON;
    return loaded.and(AllowedLocations.problems(settings));
  }

  boolean logsJson() {
    return logsJson;
  }

  private static boolean isRule(String key) {
    return key.startsWith(AllowedLocations.SETTING.prefix()) || key.equals("table.name.pattern");
  }

  private static @Nullable String orVariable(@Nullable String option, String variable) {
    String value = option != null ? option : System.getenv(variable);
    return value == null || value.isBlank() ? null : value.strip();
  }
}
