package io.voltlake.sink.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "vacuum", description = "Deletes files that no table needs.")
final class VacuumCommand implements Callable<Integer> {
  @Mixin private SettingsOptions options;

  @Override
  public Integer call() throws IOException, InterruptedException {
    options.load();
    throw new IOException("vacuum is not built yet");
  }
}
