package io.voltlake.sink.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The voltlake command. */
@Command(
    name = "voltlake",
    mixinStandardHelpOptions = true,
    subcommands = {
      RunCommand.class,
      ImportCommand.class,
      CompactCommand.class,
      VacuumCommand.class,
      MigrateCommand.class,
      RetractCommand.class,
      RegisterCommand.class
    })
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(new CommandLine(new Main()).execute(args));
  }
}
