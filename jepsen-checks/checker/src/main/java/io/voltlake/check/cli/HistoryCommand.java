package io.voltlake.check.cli;

import io.voltlake.check.audit.ExportRead;
import io.voltlake.check.check.ExportChecker;
import io.voltlake.check.history.History;
import io.voltlake.check.history.HistoryReader;
import io.voltlake.check.history.IdTable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code voltlake-check history}. */
@Command(
    name = "history",
    description = "Judges a history for lost, phantom, duplicate, corrupt and torn records.")
final class HistoryCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "FILE",
      description = "Jepsen EDN or JSON Lines, plain or gzipped; - for standard input.")
  private String file;

  @Mixin private OutputOptions output;
  @Mixin private S3Options s3;

  @ArgGroup(exclusive = false, heading = "%nTo take the export read from a table:%n")
  private @Nullable Export export;

  static final class Export {
    @Option(
        names = "--table",
        required = true,
        paramLabel = "URI",
        description = "The Delta table: a directory, file:, s3://, s3a:// or abfss://.")
    private String table;

    @Option(
        names = "--key",
        required = true,
        paramLabel = "COLUMN",
        description = "The column that holds the history's ids.")
    private String key;

    @Option(
        names = "--payload",
        paramLabel = "COLUMN",
        description = "The column that holds the history's payloads.")
    private @Nullable String payload;
  }

  @Override
  public Integer call() throws IOException {
    if (export == null) {
      return output.print(ExportChecker.check(read()));
    }
    IdTable exported = ExportRead.of(s3.locate(export.table).latest(), export.key, export.payload);
    return output.print(ExportChecker.check(read().withExportRead(exported)));
  }

  private History read() throws IOException {
    if (file.equals("-")) {
      return HistoryReader.read(System.in, "standard input");
    }
    try (InputStream bytes = new FileInputStream(file)) {
      return HistoryReader.read(bytes, file);
    }
  }
}
