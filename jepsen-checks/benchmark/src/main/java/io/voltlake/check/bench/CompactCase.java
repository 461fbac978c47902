package io.voltlake.check.bench;

import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.table.TableLocation;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * Shows what merging files without decoding them gains, and what their smaller row groups cost a
 * reader. Two tables get the same blocks. One table's files are not compressed, so {@code voltlake
 * compact} must decode and encode their rows, though it is spared unpacking them.
 */
final class CompactCase extends BenchCase {
  private static final long ROWS = 2_000_000;

  /** As in one of VoltDB's full blocks. */
  private static final int BLOCK_ROWS = 17_000;

  private static final List<String> SIDES = List.of("joined", "decoded");

  CompactCase() {
    super("compact");
  }

  @Override
  Figures run(Trial trial) throws IOException, InterruptedException {
    long rows = trial.count(ROWS);
    Figures figures = new Figures();
    try (BenchLake lake = BenchLake.onDisk(trial)) {
      lake.set(Map.of("compaction.enabled", "false", "stream.decoded.compression", "none")).start();
      WireFeed.together(
          SIDES.stream()
              .<Runnable>map(
                  side -> () -> new WireFeed(side, 1).send(lake, rows, BLOCK_ROWS, new Samples()))
              .toList());
      lake.daemon().process().terminate();
      for (String side : SIDES) {
        figures.put(side, compact(trial, side));
        ExactlyOnce.require(lake.table(side), rows);
      }
      for (String side : SIDES) {
        TableLocation table = lake.table(side);
        Stopwatch reading = Stopwatch.start();
        table.latest().scan(Event.COLUMNS, row -> {});
        figures.put(side + ".read_ms", reading.millis());
      }
    }
    return figures.ratio("decoded_over_joined", "decoded.cpu_s", "joined.cpu_s");
  }

  private static Usage compact(Trial trial, String stream) throws InterruptedException {
    ProcessBuilder command =
        Installation.command("voltlake", List.of("compact", stream, "--set", "lake.uri=lake"))
            .directory(trial.directory().toFile());
    command.environment().put("JAVA_OPTS", BenchLake.NO_CLASS_ARCHIVE);
    try (Child child = Child.start(stream, trial.directory().resolve(stream + ".log"), command)) {
      return Usage.untilExit(child);
    }
  }
}
