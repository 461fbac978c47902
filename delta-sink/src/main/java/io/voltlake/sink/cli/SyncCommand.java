package io.voltlake.sink.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.mirror.Mirror;
import io.voltlake.sink.mirror.MirrorSettings;
import io.voltlake.sink.mirror.MirrorSources;
import io.voltlake.sink.mirror.Repairs;
import io.voltlake.sink.mirror.SyncRun;
import io.voltlake.sink.table.TableHandle;
import io.voltlake.sink.volt.VoltSettings;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sync",
    description =
        "Loads or repairs mirrors from VoltDB. Safe beside a running daemon, and under load.")
final class SyncCommand extends LakeCommand {
  private static final Duration PROGRESS_EVERY = Duration.ofSeconds(2);

  @Mixin private TableSelection tables;

  @Option(names = "--dry-run", description = "Only counts the rows that differ.")
  private boolean dryRun;

  private Instant nextLine = Instant.MIN;

  @Override
  public Integer call() throws IOException {
    Settings settings = options.load();
    if (!VoltSettings.isConnected(settings)) {
      throw new SettingsException("sync reads VoltDB's tables, so it needs volt.servers");
    } else if (!MirrorSettings.anyEnabled(settings)) {
      throw new SettingsException("no stream has a mirror. Set stream.NAME.mirror=true.");
    }
    try (Lake lake = dryRun ? Lake.reading(settings) : Lake.guest(settings);
        MirrorSources sources = new MirrorSources(settings)) {
      Mirror.Environment environment = sources.environment(lake, Optional.empty(), Runnable::run);
      return tables.forEach(
          problems -> List.copyOf(sources.mirrored(List.of())),
          (name, json) -> sync(TableId.of(name).stream(), lake, environment, json));
    }
  }

  private String sync(String stream, Lake lake, Mirror.Environment environment, ObjectNode json)
      throws IOException {
    TableHandle table = lake.table(stream);
    if (!table.settings().get(MirrorSettings.ENABLED)) {
      throw new IOException(
          "%s has no mirror. Set stream.%s.mirror=true.".formatted(stream, stream));
    }
    try (SyncRun run =
        new SyncRun(
            stream,
            table,
            lake.table(Mirror.tableOf(stream)),
            environment,
            (rows, waiting) -> show(stream, rows, waiting))) {
      Repairs repairs = dryRun ? run.compare() : run.repair();
      json.put("dryRun", dryRun)
          .put("added", repairs.added())
          .put("changed", repairs.changed())
          .put("removed", repairs.removed());
      return (dryRun
              ? "would add %s rows, change %s and remove %s"
              : "added %s rows, changed %s and removed %s")
          .formatted(repairs.added(), repairs.changed(), repairs.removed());
    }
  }

  private void show(String stream, long rows, boolean waiting) {
    if (rows > 0 && Instant.now().isAfter(nextLine)) {
      nextLine = Instant.now().plus(PROGRESS_EVERY);
      err()
          .printf(
              Locale.ROOT,
              "%s: %,d rows read%s%n",
              stream,
              rows,
              waiting ? "; waiting for the daemon to store the changes made meanwhile" : "")
          .flush();
    }
  }
}
