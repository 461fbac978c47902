package io.voltlake.check.bench;

import io.voltlake.check.cli.Subcommand;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code voltlake-check bench}. */
@Command(
    name = "bench",
    sortOptions = false,
    description = "Measures Voltlake beside its yardsticks, and checks every table that results.")
public final class BenchCommand implements Callable<Integer>, Subcommand {
  private static final double MAX_SCALE = 20;
  private static final double WARM_UP_SHARE = 0.1;

  @Spec private CommandSpec command;

  @Option(
      names = "--cases",
      split = ",",
      paramLabel = "NAME",
      completionCandidates = Cases.class,
      description =
          "Any of ${COMPLETION-CANDIDATES}. Default: all but the imports, mirrors and requests.")
  private List<String> cases = new ArrayList<>();

  @Option(names = "--scale", paramLabel = "X", description = "Multiplies every size. Default: 1.")
  private double scale = 1;

  @Option(names = "--repeats", paramLabel = "N", description = "Measured runs. Default: 3.")
  private int repeats = 3;

  @Option(
      names = "--warm-ups",
      paramLabel = "N",
      description = "Runs at a tenth of the size, first, that do not count. Default: 1.")
  private int warmUps = 1;

  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A setting for every daemon.")
  private Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Where to work, on the disk to be measured. Default: the temporary directory.")
  private Path directory = Path.of(System.getProperty("java.io.tmpdir"));

  @Option(names = "--profile", description = "Record each daemon with JFR, and keep every file.")
  private boolean profiled;

  @Option(names = "--json", description = "Print JSON in place of the table.")
  private boolean json;

  @Option(names = "--out", paramLabel = "FILE", description = "Also write the JSON to this file.")
  private @Nullable Path out;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!(scale > 0 && scale <= MAX_SCALE) || repeats < 1 || warmUps < 0) {
      throw new ParameterException(
          command.commandLine(),
          "--scale must be above 0 and at most 20, --repeats at least 1, --warm-ups at least 0.");
    }
    List<BenchCase> chosen = Cases.named(cases);
    List<CaseResult> results = new ArrayList<>();
    BenchReport report = new BenchReport(scale, results);
    save(report);
    for (BenchCase one : chosen) {
      results.add(measure(one));
      save(report);
    }
    command.commandLine().getOut().print(json ? report.toJson() + "\n" : report.toText());
    return report.validity().exitCode();
  }

  /** Before the first case, so that a bad path costs no time, and after each. */
  private void save(BenchReport report) throws IOException {
    if (out != null) {
      Files.writeString(out, report.toJson().toPrettyString() + "\n");
    }
  }

  private CaseResult measure(BenchCase one) throws IOException, InterruptedException {
    PrintWriter progress = command.commandLine().getErr();
    List<Figures> measured = new ArrayList<>();
    for (int run = 1 - warmUps; run <= repeats; run++) {
      Path work =
          Files.createTempDirectory(
              Files.createDirectories(directory).toAbsolutePath(), "voltlake-" + one.name() + "-");
      progress.printf("%s, %s, in %s%n", one.name(), run < 1 ? "warm-up" : "run " + run, work);
      Stopwatch took = Stopwatch.start();
      try {
        Figures figures =
            one.run(new Trial(work, run < 1 ? scale * WARM_UP_SHARE : scale, settings, profiled));
        if (run >= 1) {
          measured.add(figures);
        }
      } catch (InterruptedException e) {
        throw e;
      } catch (Exception e) {
        progress.printf("%s failed, and its files are kept: %s%n", one.name(), e);
        return new CaseResult(one, measured, Optional.of(e));
      }
      progress.printf("%s took %.0f s%n", one.name(), took.seconds());
      if (!profiled) {
        PathUtils.deleteDirectory(work);
      }
    }
    return new CaseResult(one, measured, Optional.empty());
  }
}
