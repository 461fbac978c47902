package io.voltlake.system;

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
public record Finished(int code, String out, String err) {
  public static Finished run(String... command) {
    return run(new ProcessBuilder(command));
  }

  public static Finished voltlake(String... arguments) {
    return run(Installation.command("voltlake", List.of(arguments)));
  }

  public static Finished checker(String... arguments) {
    return run(Installation.command("voltlake-check", List.of(arguments)));
  }

  public static Finished run(ProcessBuilder builder) {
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
  public String success() {
    return exiting(0).out();
  }

  public Finished exiting(int expected) {
    assertThat(code).as("%s%s", out, err).isEqualTo(expected);
    return this;
  }
}
