package io.voltlake.sink.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "migrate", description = "Moves a stream to a new table.")
final class MigrateCommand implements Callable<Integer> {
  @Mixin private SettingsOptions options;

  @Override
  public Integer call() throws IOException, InterruptedException {
    options.load();
    throw new IOException("migrate is not built yet");
  }
}
