package io.voltlake.sink.cli;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.files.Destination;
import io.voltlake.sink.files.ImportOptions;
import io.voltlake.sink.files.Importer;
import io.voltlake.sink.files.Progress;
import io.voltlake.sink.files.Summary;
import io.voltlake.sink.lake.Lake;
import java.io.Console;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description = "Loads the CSV files of VoltDB's file exporter. It never changes them.")
final class ImportCommand extends LakeCommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "A folder with all below it, a file, or a location in S3 or Azure.")
  private List<String> locations = new ArrayList<>();

  @Option(names = "--watch", description = "Keeps loading new files until it is stopped.")
  private boolean watch;

  @Option(
      names = "--include-abandoned",
      description = "Also loads the whole rows of active- files, which a crash leaves behind.")
  private boolean includeAbandoned;

  @Option(
      names = "--stream",
      paramLabel = "NAME",
      description = "The stream of files whose names do not tell it.")
  private @Nullable String stream;

  @Option(names = "--full-scan", description = "Lists even the folders that were loaded before.")
  private boolean fullScan;

  @Option(names = "--reload", description = "Reads even the files that were loaded before.")
  private boolean reload;

  @Option(names = "--json", description = "Prints the summary as JSON.")
  private boolean json;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Settings settings = options.load();
    ImportOptions asked =
        new ImportOptions(locations, stream, watch, includeAbandoned, fullScan, reload);
    CompletableFuture<Integer> exitCode = new CompletableFuture<>();
    try (Importer importer = new Importer(settings, asked);
        Lake lake = Lake.guest(settings)) {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(importer, exitCode)));
      boolean terminal = onTerminal() && !options.logsJson();
      Summary summary =
          importer.run(new Destination(lake, lake::store), new Progress(terminal ? err() : null));
      out().println(json ? summary.json() : summary.text().stripTrailing());
      exitCode.complete(summary.hasProblems() ? 1 : 0);
      return exitCode.join();
    } finally {
      exitCode.complete(1);
    }
  }

  /** From Java 22 a console may be redirected, and only Console.isTerminal says so. */
  @SuppressWarnings("SystemConsoleNull")
  private static boolean onTerminal() {
    Console console = System.console();
    try {
      return console != null && (Boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException olderJava) {
      return true;
    }
  }

  /** On a signal, commits what has been read and prints the summary, unless that takes too long. */
  private static void stop(Importer importer, CompletableFuture<Integer> exitCode) {
    if (!exitCode.isDone()) {
      importer.stop();
      Runtime.getRuntime().halt(exitCode.completeOnTimeout(1, 30, TimeUnit.SECONDS).join());
    }
  }
}
