package io.voltlake.sink.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.admin.CutFindings;
import io.voltlake.sink.admin.CutJson;
import io.voltlake.sink.admin.TableJson;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.Spelling;
import io.voltlake.sink.cut.Cut;
import io.voltlake.sink.cut.table.CutTable;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.lake.TableStatus;
import io.voltlake.sink.storage.StorageSettings;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Shows the tables, from the lake alone.")
final class StatusCommand extends LakeCommand {
  @Parameters(paramLabel = "STREAM", description = "The streams to show; all if none is named.")
  private List<String> streams = new ArrayList<>();

  @Option(names = "--json", description = "Prints JSON, with every gap and rewind.")
  private boolean json;

  @Override
  public Integer call() throws IOException {
    Settings settings = options.load();
    List<String> problems = new ArrayList<>();
    List<TableStatus> all;
    Optional<Cut> cut;
    try (Lake lake = Lake.reading(settings)) {
      cut = newestCut(lake, problems);
      all = lake.statuses(problem -> problems.add(Failures.describe(problem)));
    }
    List<TableStatus> tables =
        named(all.stream().filter(table -> table.kind() != TableId.Kind.CUTS).toList(), problems)
            .stream()
            .map(table -> cut.map(newest -> CutFindings.addTo(table, newest)).orElse(table))
            .toList();

    String location = settings.get(StorageSettings.LAKE_URI);
    if (json) {
      ObjectNode report = JsonNodeFactory.instance.objectNode().put("lake", location);
      CutJson.addTo(report, cut);
      report.putArray("streams").addAll(tables.stream().map(TableJson::of).toList());
      problems.forEach(report.putArray("problems")::add);
      out().println(report.toPrettyString());
    } else if (!tables.isEmpty()) {
      StatusText.lines(tables, Instant.now()).forEach(out()::println);
    } else if (problems.isEmpty()) {
      out().println(location + " holds no table of Voltlake's.");
    }
    if (!json) {
      cut.ifPresent(newest -> out().println("\n" + StatusText.completeness(newest, Instant.now())));
    }
    problems.forEach(problem -> err().println("voltlake: " + problem));
    return problems.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private static Optional<Cut> newestCut(Lake lake, List<String> problems) {
    try {
      return lake.status(CutTable.NAME).filter(table -> table.kind() == TableId.Kind.CUTS).isEmpty()
          ? Optional.empty()
          : new CutTable(lake.table(CutTable.NAME)).newest();
    } catch (IOException e) {
      problems.add(Failures.describe(e));
      return Optional.empty();
    }
  }

  /** The tables of the streams named, with the tables beside them. */
  private List<TableStatus> named(List<TableStatus> all, List<String> problems) {
    List<String> wanted = streams.stream().map(name -> TableId.of(name).stream()).toList();
    List<String> known = all.stream().map(StatusCommand::streamOf).toList();
    for (String stream : wanted) {
      if (!known.contains(stream)) {
        String hint =
            Spelling.nearest(stream, known).map(near -> "; the nearest is " + near).orElse("");
        problems.add(stream + " has no table in this lake" + hint);
      }
    }
    return all.stream()
        .filter(table -> wanted.isEmpty() || wanted.contains(streamOf(table)))
        .toList();
  }

  private static String streamOf(TableStatus table) {
    return TableId.of(table.stream()).stream();
  }
}
