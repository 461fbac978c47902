package io.voltlake.sink.cli;

import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.maintenance.Migration;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "migrate",
    description =
        "Changes a column's type by rewriting the table, so that a waiting stream can go on. No row is lost, and the daemon keeps running.")
final class MigrateCommand extends LakeCommand {
  @Parameters(paramLabel = "STREAM", description = "The stream whose column changed.")
  private String stream;

  @Option(names = "--column", required = true, paramLabel = "NAME", description = "The column.")
  private String column;

  @Option(
      names = "--type",
      required = true,
      paramLabel = "TYPE",
      description = "Its new type: ${COMPLETION-CANDIDATES}.")
  private ColumnType type;

  @Option(
      names = "--already-set-aside",
      description =
          "Rewrites nothing, and records that an earlier release's migrate put the values of this type in the column NAME_TYPE.")
  private boolean alreadySetAside;

  @Override
  public Integer call() throws IOException {
    Column wanted = new Column(column, type);
    try (Lake lake = Lake.guest(options.load())) {
      if (alreadySetAside) {
        report(stream, new Migration(lake.table(stream), wanted).recordEarlierMigration());
        return 0;
      }
      migrate(lake, stream, wanted);
      String side = new TableId(TableId.of(stream).stream(), TableId.Kind.RETRACTED).name();
      if (lake.status(side)
          .filter(table -> table.schema().positionOf(wanted.name()) >= 0)
          .isPresent()) {
        migrate(lake, side, wanted);
      }
    }
    return 0;
  }

  private void migrate(Lake lake, String table, Column wanted) throws IOException {
    report(table, new Migration(lake.table(table), wanted).run());
  }

  private void report(String table, String done) {
    out().println(TableId.of(table).name() + ": " + done);
  }
}
