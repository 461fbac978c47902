package io.voltlake.check.cli;

import io.voltlake.check.audit.Audit;
import java.io.IOException;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code voltlake-check audit}. */
@Command(
    name = "audit",
    sortOptions = false,
    description = "Checks a table by itself, or against a live VoltDB table. It only reads.")
final class AuditCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Option(
      names = "--table",
      required = true,
      paramLabel = "URI",
      description = "The Delta table: a directory, file:, s3://, s3a:// or abfss://.")
  private String table;

  @Option(
      names = "--accept-before",
      paramLabel = "TIME",
      description =
          "Pass over known gaps, rewinds, repeats and commits older than this, such as"
              + " 2026-03-01T12:00:00Z.")
  private @Nullable Instant acceptedBefore;

  @Option(names = "--quiet", description = "Show no progress.")
  private boolean quiet;

  @Mixin private OutputOptions output;
  @Mixin private S3Options s3;

  @ArgGroup(exclusive = false, heading = "%nTo compare with VoltDB:%n")
  private @Nullable VoltOptions volt;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Consumer<String> progress = quiet ? line -> {} : command.commandLine().getErr()::println;
    Audit audit =
        new Audit(
            s3.locate(table), Objects.requireNonNullElse(acceptedBefore, Instant.MIN), progress);
    return output.print(volt == null ? audit.alone() : audit.against(volt.source()));
  }
}
