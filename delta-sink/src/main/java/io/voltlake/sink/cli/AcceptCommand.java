package io.voltlake.sink.cli;

import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.lake.Lake;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "accept",
    description =
        "Lets a stream go on after its table was removed, replaced or restored from a backup. The rows that the table lost stay lost. The daemon keeps running.")
final class AcceptCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private SettingsOptions options;

  @Parameters(paramLabel = "STREAM", description = "The stream that is refused.")
  private String stream;

  @Override
  public Integer call() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    boolean accepted = false;
    try (Lake lake = Lake.guest(options.load())) {
      for (TableId.Kind kind : TableId.Kind.values()) {
        String table = new TableId(TableId.of(stream).stream(), kind).name();
        for (String line : lake.accept(table).stream().toList()) {
          out.println(table + ": " + line);
          accepted = true;
        }
      }
    }
    if (!accepted) {
      out.println(TableId.of(stream).stream() + ": the lake has no table of this stream");
    }
    out.flush();
    return 0;
  }
}
