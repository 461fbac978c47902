package io.voltlake.system;

import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.ClassArchive;
import io.voltlake.check.cluster.Installation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Archives the classes of the daemon and of VoltDB, which the tests start many times. */
public final class Preparation {
  private Preparation() {}

  /** The one argument is a folder for scratch files and logs. */
  public static void main(String[] arguments) throws IOException {
    Path scratch = Path.of(arguments[0]);
    ProcessBuilder prepare = Installation.command("voltlake", List.of("prepare"));
    Child sink = Child.start("voltlake prepare", scratch.resolve("prepare.log"), prepare);
    try {
      ClassArchive.make(scratch.resolve("volt"));
    } finally {
      sink.awaitSuccess(Duration.ofMinutes(5));
    }
    System.exit(0); // VoltDB's client may still be closing.
  }
}
