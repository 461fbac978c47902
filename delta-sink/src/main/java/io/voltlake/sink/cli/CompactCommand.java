package io.voltlake.sink.cli;

import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.maintenance.Compaction;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "compact", description = "Merges small files now. Safe beside a running daemon.")
final class CompactCommand extends LakeCommand {
  @Mixin private TableSelection tables;

  @Override
  public Integer call() throws IOException {
    try (Lake lake = Lake.guest(options.load())) {
      return tables.forEach(
          lake,
          (table, json) -> {
            Compaction.Result result = new Compaction(table, () -> false).mergeAll();
            json.put("replaced", result.replaced()).put("written", result.written());
            return result.replaced() == 0
                ? "nothing to merge"
                : "merged " + result.replaced() + " files into " + result.written();
          });
    }
  }
}
