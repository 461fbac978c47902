package io.voltlake.sink.cli;

import io.voltlake.sink.daemon.Rehearsal;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Loads the classes that a start needs. The launcher tells the JVM to archive them on exit. */
@Command(
    name = "prepare",
    description = "Makes later starts quicker. Run it once after installing.")
final class PrepareCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws IOException {
    Rehearsal.run();
    spec.commandLine()
        .getOut()
        .println("Archiving Voltlake's classes. Do this again when Voltlake or Java is upgraded.");
    return ExitCode.OK;
  }
}
