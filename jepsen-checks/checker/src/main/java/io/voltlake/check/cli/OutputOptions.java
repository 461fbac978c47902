package io.voltlake.check.cli;

import io.voltlake.check.check.Report;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** How a report is printed. */
final class OutputOptions {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(names = "--json", description = "Print the result as one line of JSON.")
  private boolean json;

  /** Prints the report and returns its exit code. */
  int print(Report report) {
    command.commandLine().getOut().print(json ? report.toJson() + "\n" : report.toText());
    return report.validity().exitCode();
  }
}
