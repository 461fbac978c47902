package io.voltlake.sink.cli;

import io.voltlake.sink.catalog.LakeTables;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.lake.TableStatus;
import io.voltlake.sink.maintenance.Downgrade;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "downgrade",
    description =
        "Lets a stream go on after another engine upgraded the Delta protocol of its table, mirror or side tables. It switches the new features off, and changes no row. The daemon keeps running.")
final class DowngradeCommand extends LakeCommand {
  @Parameters(paramLabel = "STREAM", description = "The stream that is refused.")
  private String stream;

  @Override
  public Integer call() throws IOException {
    try (Lake lake = Lake.guest(options.load())) {
      for (TableStatus table : LakeTables.of(lake, stream)) {
        out().println(table.tableName() + ": " + Downgrade.run(lake.table(table.stream())));
      }
    }
    return 0;
  }
}
