package io.voltlake.sink.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.catalog.Databricks;
import io.voltlake.sink.catalog.Engine;
import io.voltlake.sink.catalog.LakeTable;
import io.voltlake.sink.catalog.LakeTables;
import io.voltlake.sink.catalog.Registration;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "register",
    description = "Prints the SQL that makes the tables and their current-state views visible.")
final class RegisterCommand extends LakeCommand {
  @Parameters(paramLabel = "STREAM", description = "The streams; all if none is named.")
  private List<String> streams = new ArrayList<>();

  @Option(
      names = "--engine",
      paramLabel = "NAME",
      description = "databricks, spark, trino or duckdb. Without it, each in turn.")
  private @Nullable Engine engine;

  @Option(names = "--apply", description = "Runs the SQL in the workspace at databricks.host.")
  private boolean apply;

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Settings settings = options.load();
    if (apply && engine != null && engine != Engine.DATABRICKS) {
      throw new SettingsException(
          "--apply is for Databricks only. Pipe the SQL into the client of "
              + engine.title()
              + ".");
    }
    ObjectNode report = JsonNodeFactory.instance.objectNode();
    if (apply) {
      ArrayNode registered = report.putArray("registered");
      new Databricks(settings)
          .register(
              tables(settings),
              name -> {
                registered.add(name);
                say("registered " + name);
              });
    } else {
      print(settings, report);
    }
    if (json) {
      out().println(report.toPrettyString());
    }
    return 0;
  }

  private void print(Settings settings, ObjectNode report) throws IOException {
    List<LakeTable> tables = tables(settings);
    for (Engine each : engine == null ? List.of(Engine.values()) : List.of(engine)) {
      List<String> statements = new Registration(each, settings).statements(tables);
      statements.forEach(report.putArray(each.name().toLowerCase(Locale.ROOT))::add);
      say("-- " + each.title() + "\n" + String.join(";\n", statements) + ";\n");
    }
  }

  private List<LakeTable> tables(Settings settings) throws IOException {
    return LakeTables.find(settings, streams, err()::println);
  }

  private void say(String text) {
    if (!json) {
      out().println(text);
    }
  }
}
