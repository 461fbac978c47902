package io.voltlake.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.check.cluster.Installation;
import io.voltlake.system.Finished;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * A copy of the archive whose sink has a bug. The bug is edited into a copy of the source, which is
 * then compiled into the copy's jar, so the product itself needs no switch for it.
 */
final class FaultyBuild {
  private final Path directory;
  private final Path home;

  FaultyBuild(Path directory) throws IOException {
    this.directory = directory;
    home = directory.resolve("voltlake");
    Path archive = only(Installation.home().resolve("target"), "voltlake-[\\d.]+(-SNAPSHOT)?");
    try (Stream<Path> files = Files.walk(archive)) {
      for (Path file : files.toList()) {
        Files.copy(
            file, home.resolve(archive.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
  }

  /** Replaces the body of {@code Lake.submit}. The new one may call the old as {@code sound}. */
  FaultyBuild submitting(String body) throws IOException {
    return insert(
        "lake/Lake",
        "submit\\(Batch batch\\) \\{",
        body + "} private CompletableFuture<Receipt> sound(Batch batch) {");
  }

  /** Adds code to a class of the sink, after the first match of a regular expression. */
  FaultyBuild insert(String className, String after, String code) throws IOException {
    String name = "io/voltlake/sink/" + className;
    Path sources = Installation.home().resolveSibling("delta-sink/src/main/java");
    Matcher place =
        Pattern.compile(after).matcher(Files.readString(sources.resolve(name + ".java")));
    assertThat(place.find()).as("%s contains %s", className, after).isTrue();
    Path edited = directory.resolve(Path.of(name + ".java").getFileName());
    Files.writeString(edited, place.replaceFirst("$0" + Matcher.quoteReplacement(code)));
    Path classes = Files.createTempDirectory(directory, "classes");
    String[] javac = {"-proc:none", "-encoding", "UTF-8", "-d", "" + classes, "" + edited};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, javac)).isZero();
    Path jar = only(home.resolve("lib/sink"), "voltlake-(delta-)?sink.*\\.jar");
    try (FileSystem contents = FileSystems.newFileSystem(jar);
        Stream<Path> files = Files.walk(classes)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path entry = contents.getPath(classes.relativize(file).toString());
        Files.copy(file, entry, StandardCopyOption.REPLACE_EXISTING);
      }
    }
    return this;
  }

  /** Makes a fault run, which must convict the sink alone, and gives each stream's causes. */
  List<String> convictions(String... options) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("run", "--json", "--seed=1"));
    arguments.add("--dir=" + directory.resolve("run"));
    arguments.addAll(List.of(options));
    ProcessBuilder command = Installation.command("voltlake-check", arguments);
    command.command().set(0, home.resolve("bin/voltlake-check").toString());
    JsonNode verdict = new ObjectMapper().readTree(Finished.run(command).exiting(1).out());
    assertThat(verdict.at("/sink/valid").toString()).as("%s", verdict).isEqualTo("false");
    assertThat(verdict.at("/voltdb/valid").toString()).as("%s", verdict).isEqualTo("true");
    List<String> causes = new ArrayList<>();
    for (JsonNode found : verdict.get("anomalies")) {
      causes.add(found.get("stream").asText() + ": " + found.get("cause").asText());
    }
    return causes;
  }

  private static Path only(Path folder, String pattern) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      List<Path> found = files.filter(f -> f.getFileName().toString().matches(pattern)).toList();
      assertThat(found).as("%s in %s", pattern, folder).hasSize(1);
      return found.get(0);
    }
  }
}
