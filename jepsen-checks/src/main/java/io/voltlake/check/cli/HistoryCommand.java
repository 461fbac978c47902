package io.voltlake.check.cli;

import io.voltlake.check.check.ExportChecker;
import io.voltlake.check.history.History;
import io.voltlake.check.history.HistoryReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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

  @Override
  public Integer call() throws IOException {
    return output.print(ExportChecker.check(read()));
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
