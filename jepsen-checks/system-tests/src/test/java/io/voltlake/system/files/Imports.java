package io.voltlake.system.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.Installation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ConditionFactory;

/** Runs {@code voltlake import} through the launcher. */
final class Imports {
  static final Duration LIMIT = Duration.ofMinutes(3);

  final Map<String, String> settings = new HashMap<>();
  final Map<String, String> environment = new HashMap<>();
  private final Path directory;
  private int runs;

  Imports(Path directory, String lake) {
    this.directory = directory;
    settings.put("lake.uri", lake);
  }

  static ConditionFactory eventually() {
    return await().atMost(LIMIT).pollInterval(Duration.ofMillis(250)).ignoreExceptions();
  }

  Child start(Object... arguments) {
    List<String> words = new ArrayList<>(List.of("import", "--json"));
    Arrays.stream(arguments).map(Object::toString).forEach(words::add);
    settings.forEach((key, value) -> words.addAll(List.of("--set", key + "=" + value)));
    runs++;
    ProcessBuilder builder = Installation.command("voltlake", words).redirectOutput(out().toFile());
    builder.environment().putAll(environment);
    return Child.start("import", directory.resolve("import-" + runs + ".log"), builder);
  }

  /** The summary of an import that ends with this exit code. */
  JsonNode run(int exitCode, Object... arguments) throws IOException {
    try (Child child = start(arguments)) {
      assertThat(child.awaitExit(LIMIT)).as(child.output()).isEqualTo(exitCode);
      return summary();
    }
  }

  JsonNode summary() throws IOException {
    return new ObjectMapper().readTree(out().toFile());
  }

  private Path out() {
    return directory.resolve("import-" + runs + ".json");
  }
}
