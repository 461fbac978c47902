package io.voltlake.sink.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.voltlake.sink.config.Setting;
import io.voltlake.sink.daemon.AllSettings;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "settings", description = "Prints the reference of all settings, as Markdown.")
final class SettingsCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    out.print(page());
    out.flush();
    return 0;
  }

  static String page() throws IOException {
    return Resources.toString(Resources.getResource(SettingsCommand.class, "settings.md"), UTF_8)
        + "| Key | Takes | Default | Meaning |\n|---|---|---|---|\n"
        + AllSettings.ALL.stream()
            .sorted(Comparator.comparing(Setting::key))
            .map(SettingsCommand::row)
            .distinct()
            .collect(Collectors.joining());
  }

  private static String row(Setting<?> setting) {
    String fallback = Objects.requireNonNullElse(setting.defaultValue(), "");
    return "| `%s` | %s%s%s | %s | %s |\n"
        .formatted(
            setting.key(),
            escaped(setting.type()),
            setting.secret() ? ", *secret*" : "",
            setting.perStream() ? ", *per stream*" : "",
            fallback.isEmpty() ? "" : "`" + fallback.replace("|", "\\|") + "`",
            escaped(setting.help()));
  }

  private static String escaped(String text) {
    return text.replaceAll("[|*<$]", "\\\\$0");
  }
}
