package io.voltlake.sink.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "register", description = "Prints the SQL that makes the tables visible.")
final class RegisterCommand implements Callable<Integer> {
  @Mixin private SettingsOptions options;

  @Override
  public Integer call() throws IOException, InterruptedException {
    options.load();
    throw new IOException("register is not built yet");
  }
}
