package io.voltlake.sink.cli;

import io.voltlake.sink.daemon.Daemon;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;

@Command(
    name = "run",
    description = "Runs the daemon: the writer of the lake, or a standby for it.")
final class RunCommand extends LakeCommand {
  @Override
  public Integer call() throws IOException, InterruptedException {
    Daemon daemon = new Daemon(options.load());
    CompletableFuture<Integer> exitCode = new CompletableFuture<>();
    // A signal is how a daemon is meant to end, so it exits with our code and not the JVM's 143.
    Thread onSignal =
        new Thread(
            () -> {
              if (!exitCode.isDone()) {
                daemon.stop();
                Runtime.getRuntime().halt(exitCode.join());
              }
            },
            "voltlake-stop");
    Runtime.getRuntime().addShutdownHook(onSignal);
    try {
      daemon.run();
      exitCode.complete(0);
      return 0;
    } finally {
      exitCode.complete(1);
    }
  }
}
