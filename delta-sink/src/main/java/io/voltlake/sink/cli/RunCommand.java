package io.voltlake.sink.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "run", description = "Runs the daemon.")
final class RunCommand implements Callable<Integer> {
  @Mixin private SettingsOptions options;

  @Override
  public Integer call() throws IOException, InterruptedException {
    options.load();
    throw new IOException("run is not built yet");
  }
}
