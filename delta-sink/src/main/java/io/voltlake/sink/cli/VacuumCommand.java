package io.voltlake.sink.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.maintenance.OpenTable;
import io.voltlake.sink.maintenance.Vacuum;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "vacuum",
    description =
        "Deletes the files and log entries that are past a table's retention. Safe beside a running daemon.")
final class VacuumCommand implements Callable<Integer> {
  @Mixin private SettingsOptions options;
  @Mixin private TableSelection tables;

  @Option(names = "--dry-run", description = "Lists the files, and changes nothing.")
  private boolean dryRun;

  @Override
  public Integer call() throws IOException {
    Settings settings = options.load();
    try (Lake lake = dryRun ? Lake.reading(settings) : Lake.guest(settings)) {
      return tables.forEach(lake, this::vacuum);
    }
  }

  private String vacuum(OpenTable table, ObjectNode json) throws IOException {
    Vacuum.Result result = new Vacuum(table, () -> false).run(dryRun);
    json.put("dryRun", dryRun)
        .put("bytes", result.bytes())
        .put("logFiles", result.logFiles().size());
    result.files().forEach(json.putArray("files")::add);
    String summary =
        "%s %d files (%d bytes) and %d log files"
            .formatted(
                dryRun ? "would delete" : "deleted",
                result.files().size(),
                result.bytes(),
                result.logFiles().size());
    return dryRun
        ? summary
            + result.files().stream()
                .map(key -> "\n  " + table.store().uri(key))
                .collect(Collectors.joining())
        : summary;
  }
}
