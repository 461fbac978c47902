package io.voltlake.check.demo;

import io.voltlake.check.check.Validity;
import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.Platform;
import io.voltlake.check.pipeline.Pipeline;
import io.voltlake.check.pipeline.Route;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code voltlake demo}. */
@Command(
    name = "voltlake demo",
    sortOptions = false,
    description =
        "Runs the whole pipeline on a real local VoltDB, kills the daemon midway, and checks the lake and a mirror against the database.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {"0:the lake is right", "1:failed", "2:wrong usage"})
public final class DemoCommand implements Callable<Integer> {
  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Where to work; the lake stays in DIR/lake. Default: a new temporary folder.")
  @Nullable Path directory;

  @Option(
      names = "--route",
      paramLabel = "ROUTE",
      description = "direct (the default), or kafka for VoltDB's own exporter and a real broker.")
  Route route = Route.DIRECT;

  @Option(
      names = "--minio",
      description = "Keep the lake in a local MinIO, with its data in DIR/minio.")
  boolean minio;

  @Option(names = "--json", description = "Print the verdict as JSON.")
  boolean json;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Spec CommandSpec spec;

  public static void main(String[] args) {
    System.getProperties().putIfAbsent("logback.configurationFile", "voltlake-check-logback.xml");
    Locale.setDefault(Locale.Category.FORMAT, Locale.ROOT);
    System.exit(
        new CommandLine(new DemoCommand())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .execute(args));
  }

  @Override
  public Integer call() {
    try {
      Platform.requireVoltDb();
      Path root = directory == null ? Files.createTempDirectory("voltlake-demo-") : directory;
      try {
        DemoFolder.prepare(root);
      } catch (FileAlreadyExistsException e) {
        return fail(
            ExitCode.USAGE,
            e.getFile() + " is in the way, and no demo made it. Choose another --dir.");
      }
      Pipeline.fetch(route, minio);
      DemoResult result = Demo.run(root.toAbsolutePath().normalize(), route, minio);
      spec.commandLine().getOut().println(json ? result.json() : result.text());
      return result.validity() == Validity.VALID ? ExitCode.OK : ExitCode.SOFTWARE;
    } catch (ClusterException | IOException | UncheckedIOException e) {
      return fail(ExitCode.SOFTWARE, ClusterException.explain(e));
    }
  }

  private int fail(int code, String message) {
    if (!Child.isShuttingDown()) {
      spec.commandLine().getErr().println("voltlake demo: " + message);
    }
    return code;
  }
}
