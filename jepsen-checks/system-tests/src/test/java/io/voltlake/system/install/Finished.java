package io.voltlake.system.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.voltlake.check.cluster.Installation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A program that has run to its end. */
record Finished(int code, String out, String err) {
  static Finished run(String... command) {
    return run(new ProcessBuilder(command));
  }

  static Finished voltlake(String... arguments) {
    return run(Installation.command("voltlake", List.of(arguments)));
  }

  static Finished run(ProcessBuilder builder) {
    try {
      Path out = Files.createTempFile("voltlake", ".out");
      Path err = Files.createTempFile("voltlake", ".err");
      Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      try {
        await(builder.command().toString())
            .atMost(Duration.ofMinutes(3))
            .pollInterval(Duration.ofMillis(20))
            .until(() -> !process.isAlive());
        return new Finished(process.exitValue(), Files.readString(out), Files.readString(err));
      } finally {
        process.destroyForcibly();
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("the README lists the programs that the tests need", e);
    }
  }

  /** The standard output of a program that must have succeeded. */
  String success() {
    assertThat(code).as(out + err).isZero();
    return out;
  }
}
