package io.voltlake.sink.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.maintenance.OpenTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The streams that a command acts on, and the report of what it did to each. */
final class TableSelection {
  /** Work on one table. It adds its figures to the JSON, and returns them as text. */
  interface Action {
    String apply(OpenTable table, ObjectNode json) throws IOException;
  }

  /** Like {@link Action}, for work that opens a stream's tables itself. */
  interface StreamAction {
    String apply(String stream, ObjectNode json) throws IOException;
  }

  /** The streams to act on if none is named. */
  interface AllStreams {
    List<String> find(Consumer<IOException> problems) throws IOException;
  }

  @Spec(Spec.Target.MIXEE)
  private CommandSpec spec;

  @Parameters(paramLabel = "STREAM", description = "The streams; all of them if none is named.")
  private List<String> streams = new ArrayList<>();

  @Option(names = "--json", description = "Prints the report as JSON.")
  private boolean json;

  /** Returns the exit code. A table that fails does not stop the others. */
  int forEach(Lake lake, Action action) throws IOException {
    return forEach(lake::streams, (stream, figures) -> action.apply(lake.table(stream), figures));
  }

  int forEach(AllStreams all, StreamAction action) throws IOException {
    List<IOException> problems = new ArrayList<>();
    ObjectNode report = JsonNodeFactory.instance.objectNode();
    ArrayNode tables = report.putArray("streams");
    for (String stream : streams.isEmpty() ? all.find(problems::add) : streams) {
      ObjectNode figures = tables.addObject().put("stream", TableId.of(stream).name());
      try {
        String text = action.apply(stream, figures);
        if (!json) {
          spec.commandLine().getOut().println(TableId.of(stream).name() + ": " + text);
        }
      } catch (IOException problem) {
        figures.put("error", problem.getMessage());
        problems.add(problem);
      }
    }
    if (json) {
      spec.commandLine().getOut().println(report);
    } else if (tables.isEmpty() && problems.isEmpty()) {
      spec.commandLine().getOut().println("The lake has no table of this source.");
    }

    problems.forEach(
        problem -> spec.commandLine().getErr().println("voltlake: " + problem.getMessage()));

    return problems.isEmpty() ? 0 : 1;
  }
}
