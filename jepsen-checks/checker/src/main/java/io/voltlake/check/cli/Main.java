package io.voltlake.check.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.voltlake.check.table.StorageUnavailableException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.ServiceLoader;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The voltlake-check command. */
@Command(
    name = "voltlake-check",
    description = "Checks that a Delta table holds every committed VoltDB record exactly once.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:valid",
      "1:invalid",
      "2:unknown: not enough evidence",
      "3:wrong usage or unreadable input"
    },
    subcommands = {HistoryCommand.class, AuditCommand.class})
public final class Main {
  /** Every failure ends with this code, since 1 and 2 are verdicts. */
  public static final int UNUSABLE = 3;

  private static final String LOG_CONFIGURATION = "logback.configurationFile";

  private Main() {}

  public static void main(String[] args) {
    if (System.getProperty(LOG_CONFIGURATION) == null) {
      System.setProperty(LOG_CONFIGURATION, "voltlake-check-logback.xml");
    }
    Locale.setDefault(Locale.Category.FORMAT, Locale.ROOT);
    System.exit(
        execute(
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            args));
  }

  /** Runs a command in this JVM and returns its exit code. */
  public static int execute(PrintWriter out, PrintWriter err, String... args) {
    try {
      CommandLine main = new CommandLine(new Main());
      ServiceLoader.load(Subcommand.class).forEach(main::addSubcommand);
      return main.setOut(out)
          .setErr(err)
          .setExpandAtFiles(false)
          .registerConverter(Duration.class, new DurationConverter())
          .setParameterExceptionHandler((wrong, all) -> explainUsage(wrong, err))
          .setExecutionExceptionHandler((failure, command, parsed) -> explain(failure, err))
          .execute(args);
    } catch (OutOfMemoryError e) {
      err.println("voltlake-check: out of memory. Give it more, as with JAVA_OPTS=-Xmx4g.");
      return UNUSABLE;
    } catch (LinkageError | StackOverflowError | AssertionError e) {
      return explain(e, err);
    } finally {
      out.flush();
      err.flush();
    }
  }

  private static int explainUsage(ParameterException wrong, PrintWriter err) {
    err.println("voltlake-check: " + wrong.getMessage());
    UnmatchedArgumentException.printSuggestions(wrong, err);
    CommandLine command = wrong.getCommandLine();
    if (command.getSubcommands().isEmpty()) {
      err.println("See " + command.getCommandSpec().qualifiedName() + " --help.");
    } else {
      command.usage(err);
    }
    return UNUSABLE;
  }

  private static int explain(Throwable failure, PrintWriter err) {
    LoggerFactory.getLogger(Main.class).debug("The command failed", failure);
    Throwable cause =
        StorageUnavailableException.behind(failure).map(Throwable.class::cast).orElse(failure);
    boolean worded = cause instanceof Exception && cause.getMessage() != null;
    err.println("voltlake-check: " + (worded ? cause.getMessage() : cause.toString()));
    return UNUSABLE;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"voltlake-check " + Objects.requireNonNullElse(version, "(unpackaged)")};
    }
  }
}
