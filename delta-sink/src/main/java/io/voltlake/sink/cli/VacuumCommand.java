package io.voltlake.sink.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.maintenance.Expiry;
import io.voltlake.sink.maintenance.OpenTable;
import io.voltlake.sink.maintenance.Vacuum;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "vacuum",
    description =
        "Deletes the rows, files and log entries that are past a table's retention. Safe beside a running daemon.")
final class VacuumCommand extends LakeCommand {
  @Mixin private TableSelection tables;

  @Option(names = "--dry-run", description = "Lists the files, and changes nothing.")
  private boolean dryRun;

  @Override
  public Integer call() throws IOException {
    Settings settings = options.load();
    Lake writable;
    try {
      writable = dryRun ? Lake.reading(settings) : Lake.guest(settings);
    } catch (IOException cannotWrite) {
      // Opening writes a probe, which a full disk refuses. That is when vacuum is needed most.
      try (Lake lake = Lake.reading(settings)) {
        return tables.forEach(lake, (table, json) -> freeSpace(table, json, cannotWrite));
      }
    }
    try (Lake lake = writable) {
      return tables.forEach(
          lake,
          (table, json) ->
              expire(table, json)
                  + report(table, new Vacuum(table, () -> false).run(dryRun), json));
    }
  }

  private String expire(OpenTable table, ObjectNode json) throws IOException {
    Optional<Expiry> expiry = Expiry.of(table, () -> false);
    if (expiry.isEmpty()) {
      return "";
    }
    long rows = dryRun ? expiry.get().count() : expiry.get().run();
    json.put("expiredRows", rows);
    return (dryRun ? "would expire " : "expired ") + rows + " rows; ";
  }

  private String freeSpace(OpenTable table, ObjectNode json, IOException cannotWrite)
      throws IOException {
    Vacuum.Result result = new Vacuum(table, () -> false).runWithoutCommit();
    if (result.files().isEmpty() && result.logFiles().isEmpty()) {
      throw new IOException(
          "%s Nothing in %s is past its retention; a shorter retention.files may free more."
              .formatted(cannotWrite.getMessage(), table.store().uri("")),
          cannotWrite);
    }
    return report(table, result, json)
        + "; the store took no writes, so run this again for the rest";
  }

  private String report(OpenTable table, Vacuum.Result result, ObjectNode json) {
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
