package io.voltlake.check.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.check.check.Validity;
import io.voltlake.check.cli.Subcommand;
import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.Host;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.cluster.MavenClassPath;
import io.voltlake.check.cluster.Network;
import io.voltlake.check.nemesis.FaultKind;
import io.voltlake.check.pipeline.Pipeline;
import io.voltlake.check.report.RunResult;
import io.voltlake.check.report.Summary;
import io.voltlake.check.stores.AzuriteServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code voltlake-check run}. */
@Command(
    name = "run",
    mixinStandardHelpOptions = true,
    sortOptions = false,
    description =
        "Starts a real three-node VoltDB and two daemons, loads them, breaks them, and judges the lake.")
public final class RunCommand implements Callable<Integer>, Subcommand {
  private static final Logger LOG = LoggerFactory.getLogger(RunCommand.class);

  @Mixin PlanOptions options;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description =
          "A new or empty folder for the histories, logs, lake, verdict and report. Default: a new one in ./voltlake-runs.")
  @Nullable Path directory;

  @Option(
      names = "--recheck",
      paramLabel = "DIR",
      description = "Run nothing: judge the evidence of an earlier run again.")
  @Nullable Path earlier;

  @Option(names = "--json", description = "Print the verdict as JSON.")
  boolean json;

  @Option(names = "--isolated", hidden = true, description = "Set by a run for its inner process.")
  boolean isolated;

  @Spec CommandSpec spec;

  @Override
  public Integer call() {
    try {
      if (earlier != null) {
        return judge(finishedRun(earlier));
      }
      Plan plan = options.plan();
      if (isolated) {
        FaultRun.run(plan, new RunFolder(requireNonNull(directory)));
        return 0;
      }
      RunFolder folder = newFolder();
      Pipeline.fetch(plan.route(), plan.minio());
      if (plan.azurite()) {
        AzuriteServer.fetch();
      }
      LOG.info("Seed {}; the evidence goes to {}", plan.seed(), folder.root());
      if (plan.faults().contains(FaultKind.PARTITION)) {
        conductInIsolation(plan, folder);
      } else {
        FaultRun.run(plan, folder);
      }
      return judge(folder);
    } catch (ClusterException | IOException | UncheckedIOException e) {
      return unknown(ClusterException.explain(e));
    }
  }

  /** A JVM cannot move itself to another network, so a second one conducts the run. */
  private static void conductInIsolation(Plan plan, RunFolder folder) {
    Host isolation = Network.isolation(folder.networkLog());
    List<String> arguments = plan.arguments();
    arguments.addAll(List.of("--isolated", "--dir", folder.root().toString()));
    ProcessBuilder inner = Installation.command("voltlake-check", arguments);
    String options = System.getenv().getOrDefault("JAVA_OPTS", "");
    inner.environment().merge("JAVA_OPTS", options, (ours, users) -> ours + " " + users);
    // In a user namespace the JVM would take itself for root, and look for root's caches.
    inner.environment().put("XDG_CACHE_HOME", String.valueOf(MavenClassPath.cache().getParent()));
    inner
        .command(isolation.command(inner.command()))
        .redirectError(ProcessBuilder.Redirect.INHERIT);
    try (Child child = Child.start("the run's inner process", folder.networkLog(), inner)) {
      child.awaitSuccess(Duration.ofDays(30));
    }
  }

  private int judge(RunFolder folder) throws IOException {
    LOG.info("Judging");
    RunResult result = Judge.judge(folder);
    folder.save(result);
    print(
        json
            ? Summary.json(result).put("report", folder.report().toString()).toString()
            : Summary.text(result) + "\nreport: " + folder.report());
    return result.validity().exitCode();
  }

  private int unknown(String reason) {
    if (Child.isShuttingDown()) {
      return Validity.UNKNOWN.exitCode();
    }
    spec.commandLine().getErr().println("voltlake-check: " + reason);
    if (json && !isolated) {
      ObjectNode verdict = JsonNodeFactory.instance.objectNode().put("valid", "unknown");
      verdict.putArray("doubts").add(reason);
      print(verdict.toString());
    }
    return Validity.UNKNOWN.exitCode();
  }

  private void print(String text) {
    spec.commandLine().getOut().println(text);
    spec.commandLine().getOut().flush();
  }

  private RunFolder finishedRun(Path root) {
    RunFolder folder = new RunFolder(root.toAbsolutePath().normalize());
    if (!Files.exists(folder.chronicle())) {
      throw new ParameterException(
          spec.commandLine(),
          root + " is not the folder of a finished run: it has no chronicle.json");
    }
    return folder;
  }

  private RunFolder newFolder() throws IOException {
    Path root;
    if (directory == null) {
      String time =
          DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss-")
              .withZone(ZoneOffset.UTC)
              .format(Instant.now());
      root = Path.of("voltlake-runs", time + ProcessHandle.current().pid());
    } else {
      root = directory;
    }
    String[] content = root.toFile().list();
    if (Files.exists(root) && (content == null || content.length > 0)) {
      throw new ParameterException(
          spec.commandLine(), root + " is not an empty folder. Give --dir a new or empty one.");
    }
    return new RunFolder(Files.createDirectories(root).toAbsolutePath().normalize());
  }
}
