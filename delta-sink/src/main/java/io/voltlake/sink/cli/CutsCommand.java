package io.voltlake.sink.cli;

import io.voltlake.sink.daemon.CutPublisher;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "cuts",
    description = "Publishes cuts for a lake that Kafka Connect writes. The daemon does so itself.")
final class CutsCommand implements Callable<Integer> {
  @Mixin private SettingsOptions options;

  @Override
  public Integer call() throws IOException, InterruptedException {
    CutPublisher.run(options.load());
    return 0;
  }
}
