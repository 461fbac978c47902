package io.voltlake.sink.cli;

import io.voltlake.sink.config.Settings;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** The options by which every command takes its settings. */
final class SettingsOptions {
  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Sets one key; may be repeated.")
  private Map<String, String> overrides = new LinkedHashMap<>();

  Settings load() {
    return new Settings(overrides);
  }
}
