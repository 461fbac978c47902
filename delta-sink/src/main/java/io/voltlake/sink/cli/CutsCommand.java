package io.voltlake.sink.cli;

import io.voltlake.sink.daemon.CutPublisher;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
    name = "cuts",
    description = "Publishes cuts for a lake that Kafka Connect writes. The daemon does so itself.")
final class CutsCommand extends LakeCommand {
  @Override
  public Integer call() throws IOException, InterruptedException {
    CutPublisher.run(options.load());
    return 0;
  }
}
