package io.voltlake.system.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * One finished use of a launcher.
 *
 * @param leftBehind the command lines of processes that still run and mention the work folder
 */
record Launch(int code, String out, String err, List<String> leftBehind) {
  static final Duration LIMIT = Duration.ofMinutes(12);

  static Launch of(Path dir, String launcher, String... arguments) throws IOException {
    Path out = Files.createTempFile(dir, "stdout", ".txt");
    ProcessBuilder command = Installation.command(launcher, List.of(arguments));
    try (Child child =
        Child.start(launcher, dir.resolve("stderr.txt"), command.redirectOutput(out.toFile()))) {
      int code = child.awaitExit(LIMIT);
      return new Launch(code, Files.readString(out), child.output(), processesIn(dir));
    }
  }

  static List<String> processesIn(Path dir) {
    return ProcessHandle.allProcesses()
        .flatMap(process -> process.info().commandLine().stream())
        .filter(line -> line.contains(dir.toString()))
        .toList();
  }

  JsonNode json() throws IOException {
    return new ObjectMapper().readTree(out);
  }
}
