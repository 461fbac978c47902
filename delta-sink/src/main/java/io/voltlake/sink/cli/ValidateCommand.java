package io.voltlake.sink.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.config.Loaded;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.storage.StorageSettings;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "validate",
    description = "Checks the settings and the team's rules, then tries the store.")
final class ValidateCommand extends LakeCommand {
  @Option(
      names = "--offline",
      description = "Connects to nothing and needs no secret, which suits a CI step.")
  private boolean offline;

  @Option(names = "--show", description = "Also prints each value given, with secrets hidden.")
  private boolean show;

  @Option(names = "--json", description = "Prints the outcome as JSON.")
  private boolean json;

  @Override
  public Integer call() {
    Loaded loaded = load();
    Validation validation = new Validation(loaded);
    validation.checkOffline();
    if (!offline) {
      validation.checkOnline();
    }
    if (json) {
      printJson(loaded, validation);
    } else {
      printText(loaded, validation);
    }
    if (validation.problems().isEmpty()) {
      return ExitCode.OK;
    }
    return validation.unreachable() ? ExitCode.SOFTWARE : ExitCode.USAGE;
  }

  private Loaded load() {
    try {
      return options.inspect(!offline);
    } catch (SettingsException unreadable) {
      Set<String> all = Set.of(StorageSettings.LAKE_URI.key());
      return new Loaded(new Settings(Map.of()), unreadable.problems(), List.of(), all, Map.of());
    }
  }

  private void printText(Loaded loaded, Validation validation) {
    if (show) {
      loaded.shown().forEach((key, value) -> out().println(key + "=" + value));
    }
    loaded.notes().forEach(note -> out().println("note: " + note));
    validation.passed().forEach(check -> out().println("ok: " + check));
    validation.warnings().forEach(warning -> out().println("warning: " + warning));
    List<String> problems = validation.problems();
    problems.forEach(problem -> err().println("voltlake: " + problem));
    if (problems.isEmpty()) {
      out().println("The settings are valid." + (offline ? " The store was not tried." : ""));
    } else {
      out().println(problems.size() + (problems.size() == 1 ? " problem." : " problems."));
    }
  }

  private void printJson(Loaded loaded, Validation validation) {
    ObjectNode report = JsonNodeFactory.instance.objectNode();
    report.put("valid", validation.problems().isEmpty());
    validation.problems().forEach(report.putArray("problems")::add);
    validation.warnings().forEach(report.putArray("warnings")::add);
    loaded.notes().forEach(report.putArray("notes")::add);
    validation.passed().forEach(report.putArray("passed")::add);
    if (show) {
      loaded.shown().forEach(report.putObject("settings")::put);
    }
    out().println(report.toPrettyString());
  }
}
