package io.voltlake.sink.simulation;

import static io.voltlake.sink.simulation.SimulatedVolt.STREAM;

import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.maintenance.Compaction;
import io.voltlake.sink.maintenance.Downgrade;
import io.voltlake.sink.maintenance.Migration;
import io.voltlake.sink.maintenance.Vacuum;
import io.voltlake.sink.retract.Retraction;
import io.voltlake.sink.simulation.SimulatedVolt.Row;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the commands that commit beside the daemon, each in a process of its own. */
record Operator(World world, SimulatedVolt volt, Sender sender) implements Actor {
  private static final Pattern ADVICE = Pattern.compile("Run: voltlake migrate .* --type (\\w+)");

  private interface Command {
    void run(SimulatedProcess process, Lake lake) throws IOException, InterruptedException;
  }

  @Override
  public void start() {
    sometimes(2, "compact", (process, lake) -> compact(lake));
    sometimes(
        4, "vacuum", (process, lake) -> new Vacuum(lake.table(STREAM), () -> false).run(false));
    sometimes(3, "import", this::load);
    world.sometimes(
        4,
        () -> {
          if (!volt.rolledBack().isEmpty()) {
            run("retract", (process, lake) -> retract(lake));
          }
        });
    world.repeat(1500, this::followAdvice);
  }

  private void sometimes(int times, String name, Command command) {
    if (world.random.nextInt(4) > 0) {
      world.sometimes(times, () -> run(name, command));
    }
  }

  private void run(String name, Command command) {
    SimulatedProcess process = new SimulatedProcess(world, name);
    process.run(
        () -> {
          try (Lake lake = process.guest()) {
            command.run(process, lake);
          }
        });
  }

  private static void compact(Lake lake) throws IOException {
    new Compaction(lake.table(STREAM), () -> false).mergeAll();
  }

  /** Loads some rows from files, whether or not they have also come another way. */
  private void load(SimulatedProcess process, Lake lake) throws IOException {
    List<Row> all = List.copyOf(volt.exported().values());
    int from = Math.max(0, all.size() - world.random.nextInt(1, 40));
    sender.send(process, lake, all.stream().skip(from).limit(8).toList(), Map.of(), false);
  }

  private void retract(Lake lake) throws IOException, InterruptedException {
    Retraction retraction;
    try {
      retraction = Retraction.of(lake, STREAM, volt::evidence);
    } catch (SettingsException tooEarly) {
      return; // The table has no rows of some partition yet.
    }
    if (!retraction.refused() && retraction.rows() > 0) {
      retraction.carryOut();
    }
  }

  /** Does as a refusal says. */
  private void followAdvice() {
    Matcher advice = ADVICE.matcher(world.lastFailure());
    if (advice.find()) {
      migrate(ColumnType.valueOf(advice.group(1)));
    } else if (world.lastFailure().endsWith("run: voltlake downgrade " + STREAM)) {
      run("downgrade", (process, lake) -> Downgrade.run(lake.table(STREAM)));
    }
  }

  private void migrate(ColumnType type) {
    run(
        "migrate",
        (process, lake) -> new Migration(lake.table(STREAM), new Column("amount", type)).run());
  }
}
