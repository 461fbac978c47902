package io.voltlake.sink.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "retract", description = "Moves aside the rows that VoltDB rolled back.")
final class RetractCommand implements Callable<Integer> {
  @Mixin private SettingsOptions options;

  @Override
  public Integer call() throws IOException, InterruptedException {
    options.load();
    throw new IOException("retract is not built yet");
  }
}
