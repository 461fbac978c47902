package io.voltlake.sink.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The voltlake command. */
@Command(
    name = "voltlake",
    description = "Carries VoltDB export records into Delta Lake tables, exactly once.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "",
      "'voltlake COMMAND --help' lists a command's options and the settings.",
      "'voltlake-check audit' checks a table, by itself or against VoltDB.",
      "Exit codes: 0 done, 1 failed, 2 wrong usage or settings."
    },
    subcommands = {
      Main.Demo.class,
      RunCommand.class,
      ImportCommand.class,
      StatusCommand.class,
      WaitCommand.class,
      CutsCommand.class,
      SyncCommand.class,
      ValidateCommand.class,
      CompactCommand.class,
      VacuumCommand.class,
      MigrateCommand.class,
      AcceptCommand.class,
      DowngradeCommand.class,
      RetractCommand.class,
      EraseCommand.class,
      HashCommand.class,
      RegisterCommand.class,
      SettingsCommand.class,
      PrepareCommand.class
    })
public final class Main implements Callable<Integer> {
  @CommandLine.Spec private CommandLine.Model.CommandSpec spec;

  @SuppressWarnings("UnusedVariable") // Picocli reads it.
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  private boolean help;

  @Option(
      names = {"-V", "--version"},
      description = "Shows the version.")
  private boolean version;

  /** Only lists the demo in the help. The launcher runs it, as it needs other libraries. */
  @Command(name = "demo", description = "Runs the whole pipeline on a real local VoltDB.")
  static final class Demo implements Callable<Integer> {
    @Override
    public Integer call() throws IOException {
      throw new IOException("start the demo through the launcher: bin/voltlake demo");
    }
  }

  private Main() {}

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    CommandLine command =
        new CommandLine(new Main())
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setUsageHelpWidth(100)
            .setOut(new PrintWriter(System.out, true, UTF_8))
            .setErr(new PrintWriter(System.err, true, UTF_8))
            .setParameterExceptionHandler(Failures::wrongUsage)
            .setExecutionExceptionHandler(Failures::failed);
    for (CommandLine subcommand : command.getSubcommands().values()) {
      subcommand
          .getHelpSectionMap()
          .put(UsageMessageSpec.SECTION_KEY_EXIT_CODE_LIST, SettingsHelp::render);
    }
    return command;
  }

  @Override
  public Integer call() {
    CommandLine command = spec.commandLine();
    if (version) {
      command.getOut().println("voltlake " + Main.class.getPackage().getImplementationVersion());
      return CommandLine.ExitCode.OK;
    }
    command.usage(command.getErr());
    return CommandLine.ExitCode.USAGE;
  }
}
