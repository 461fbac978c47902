package io.voltlake.system.analyst;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.cluster.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A finished command. */
record Ran(int code, String out, String err) {
  static Ran of(Path directory, String launcher, String... arguments)
      throws IOException, InterruptedException {
    return of(directory, Installation.command(launcher, List.of(arguments)));
  }

  static Ran of(Path directory, ProcessBuilder command) throws IOException, InterruptedException {
    Path out = Files.createTempFile(directory, "out", ".txt");
    Path err = Files.createTempFile(directory, "err", ".txt");
    Process process = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      assertThat(process.waitFor(3, TimeUnit.MINUTES)).as("%s ends", command.command()).isTrue();
    } finally {
      process.destroyForcibly();
    }
    return new Ran(process.exitValue(), Files.readString(out), Files.readString(err));
  }

  Ran exiting(int expected) {
    assertThat(code).as("%s%s", out, err).isEqualTo(expected);
    return this;
  }
}
