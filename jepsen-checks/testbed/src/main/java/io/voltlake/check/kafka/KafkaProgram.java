package io.voltlake.check.kafka;

import static java.util.Objects.requireNonNull;

import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.MavenClassPath;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;

/** A program of Kafka's distribution: its jars, and settings that start from a resource. */
enum KafkaProgram {
  BROKER("broker"),
  WORKER("worker");

  private final String resource;

  KafkaProgram(String resource) {
    this.resource = resource;
  }

  List<Path> jars() {
    return MavenClassPath.fetch(KafkaProgram.class, resource + "-pom.xml");
  }

  /** A command line, to which the main class's arguments can be added. */
  List<String> command(String mainClass) {
    List<String> command = Child.java("512m");
    if (this == BROKER) {
      // Starts sooner. A worker keeps the verifier, because it loads our own plug-in.
      command.addAll(List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"));
    }
    command.addAll(
        List.of(
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-Dorg.slf4j.simpleLogger.log.io.voltlake=info",
            "-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info",
            "-Dorg.slf4j.simpleLogger.showDateTime=true",
            "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED", // For VoltDB's client in a worker.
            "-cp",
            MavenClassPath.join(jars()),
            mainClass));
    return command;
  }

  /** Writes the program's settings into a folder, and returns the file. */
  Path configure(Path directory, Consumer<Properties> adjust) {
    Path file = directory.resolve(resource + ".properties");
    Properties settings = new Properties();
    try (InputStream defaults =
        requireNonNull(KafkaProgram.class.getResourceAsStream(resource + ".properties"))) {
      settings.load(defaults);
      adjust.accept(settings);
      Files.createDirectories(directory);
      try (OutputStream out = Files.newOutputStream(file)) {
        settings.store(out, null);
      }
      return file;
    } catch (IOException e) {
      throw new ClusterException("cannot write " + file + ": " + e, e);
    }
  }
}
