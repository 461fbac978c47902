package io.voltlake.sink.cli;

import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.config.Spelling;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns what a command throws into one line for each problem, and an exit code. */
final class Failures {
  private Failures() {}

  static int wrongUsage(ParameterException wrong, String[] args) {
    CommandLine command = wrong.getCommandLine();
    String name = command.getCommandSpec().qualifiedName();
    String message = String.valueOf(wrong.getMessage());
    if (wrong instanceof UnmatchedArgumentException unmatched
        && !command.getSubcommands().isEmpty()) {
      String typed = unmatched.getUnmatched().get(0);
      message =
          unmatched.isUnknownOption()
              ? message + ". A command's options go after its name"
              : notACommand(typed, command.getSubcommands().keySet());
    }
    command
        .getErr()
        .printf("%s: %s. See '%s --help'.%n", name, message.replaceFirst("\\.$", ""), name);
    return ExitCode.USAGE;
  }

  private static String notACommand(String typed, Set<String> commands) {
    if (Set.of("audit", "history", "bench").contains(typed)) {
      return typed + " is a command of voltlake-check";
    }
    return typed
        + " is not a command"
        + Spelling.typoOf(typed, commands).map(near -> "; the nearest is " + near).orElse("");
  }

  static int failed(Exception failure, CommandLine command, ParseResult parsed) {
    Throwable cause = unwrap(failure);
    Logger log = LoggerFactory.getLogger(Main.class);
    boolean json =
        command.getMixins().values().stream()
            .anyMatch(mixin -> mixin instanceof SettingsOptions options && options.logsJson());
    List<String> lines =
        cause instanceof SettingsException wrong ? wrong.problems() : List.of(describe(cause));
    for (String line : lines) {
      if (json) {
        log.error("{}", line);
      } else {
        command.getErr().println("voltlake: " + line);
      }
    }
    log.debug("The failure in full", failure);
    return cause instanceof SettingsException ? ExitCode.USAGE : ExitCode.SOFTWARE;
  }

  static String describe(Throwable cause) {
    if (cause instanceof FileSystemException file && file.getReason() == null) {
      if (file instanceof NoSuchFileException) {
        return file.getFile() + " does not exist";
      }
      return file instanceof AccessDeniedException
          ? file.getFile() + ": permission denied"
          : file.toString();
    }
    return cause instanceof IOException && cause.getMessage() != null
        ? cause.getMessage()
        : cause + " (--set log.level=debug shows where)";
  }

  private static Throwable unwrap(Throwable failure) {
    Throwable cause = failure.getCause();
    boolean wrapper =
        failure instanceof UncheckedIOException
            || failure instanceof ExecutionException
            || failure instanceof CompletionException;
    return wrapper && cause != null ? unwrap(cause) : failure;
  }
}
