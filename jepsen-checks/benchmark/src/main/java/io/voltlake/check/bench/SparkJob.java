package io.voltlake.check.bench;

import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.Installation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Starts one of the Spark jobs that the benchmark compares Voltlake with. */
final class SparkJob {
  private SparkJob() {}

  static Child start(Trial trial, String job, String... arguments) {
    Path launcher = Installation.home().resolveSibling("jepsen-checks/benchmark/spark/run-job");
    if (!Files.exists(launcher)) {
      throw new ClusterException(launcher + " is missing. Run this case from a checkout.");
    }
    ProcessBuilder command =
        new ProcessBuilder(
            Stream.concat(Stream.of(launcher.toString(), job), Stream.of(arguments)).toList());
    command.environment().remove("JAVA_OPTS");
    command.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return Child.start("Spark", trial.directory().resolve("spark.log"), command);
  }
}
