package io.voltlake.sink.cli;

import io.voltlake.sink.config.Setting;
import io.voltlake.sink.daemon.AllSettings;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.text.WordUtils;
import picocli.CommandLine.Help;

/** The settings part of a command's help, made from their declarations. */
final class SettingsHelp {
  private SettingsHelp() {}

  static String render(Help help) {
    if (help.commandSpec().findOption("--set") == null) {
      return "";
    }
    Map<String, String> rows = new TreeMap<>();
    for (Setting<?> setting : AllSettings.ALL) {
      rows.put(setting.key(), describe(setting).replace("%", "%%"));
    }
    return help.createHeading(
            "%nSettings come from --config, then its --env overlay, then variables (lake.uri is%n"
                + "VOLTLAKE_LAKE_URI), then --set. Those marked 'per stream' may also be given as%n"
                + "stream.NAME.key.%n%n")
        + (help.commandSpec().userObject() instanceof RunCommand
            ? help.createTextTable(rows)
            : keysOnly(help, rows.keySet()));
  }

  /** With their meanings, the settings would push a command's own options off the screen. */
  private static String keysOnly(Help help, Set<String> keys) {
    return WordUtils.wrap(String.join(", ", keys), help.commandSpec().usageMessage().width())
        + help.createHeading(
            "%n%n'voltlake run --help' says what each one means, and which are per stream.%n");
  }

  private static String describe(Setting<?> setting) {
    String fallback = setting.defaultValue();
    return "%s [%s%s%s%s]"
        .formatted(
            setting.help(),
            setting.type(),
            fallback == null || fallback.isEmpty() ? "" : "; default " + fallback,
            setting.perStream() ? "; per stream" : "",
            setting.secret() ? "; secret" : "");
  }
}
