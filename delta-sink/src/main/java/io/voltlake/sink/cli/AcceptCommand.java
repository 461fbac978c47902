package io.voltlake.sink.cli;

import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.lake.Lake;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "accept",
    description =
        "Lets a stream go on after its table was removed, replaced or restored from a backup. The rows that the table lost stay lost. The daemon keeps running.")
final class AcceptCommand extends LakeCommand {
  @Parameters(paramLabel = "STREAM", description = "The stream that is refused.")
  private String stream;

  @Override
  public Integer call() throws IOException {
    boolean accepted = false;
    try (Lake lake = Lake.guest(options.load())) {
      for (TableId.Kind kind : TableId.Kind.values()) {
        String table = new TableId(TableId.of(stream).stream(), kind).name();
        for (String line : lake.accept(table).stream().toList()) {
          out().println(table + ": " + line);
          accepted = true;
        }
      }
    }
    if (!accepted) {
      out().println(TableId.of(stream).stream() + ": the lake has no table of this stream");
    }
    return 0;
  }
}
