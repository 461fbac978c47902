package io.voltlake.sink.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Cuts and a mirror, under the same faults as ingest. Seeds are chosen as for SimulationTest. */
@ExtendWith(QuietLog.class)
class MirrorSimulationTest {
  private static final long COUNT = Long.getLong("simulation.seeds", 16);

  @Test
  void noCutOrVersionClaimsTooMuchAndTheMirrorEndsEqualToItsTable(@TempDir Path directory)
      throws IOException {
    Map<String, Integer> reached = new TreeMap<>();
    List<String> violations = new ArrayList<>();
    for (long seed : LongStream.range(Seeds.FIRST, Seeds.FIRST + COUNT).toArray()) {
      World world =
          new World(seed, Weather::draw, weather -> CutsAndMirror.settings(weather, seed % 2 == 0));
      Daemons daemons = new Daemons(world);
      SimulatedTable volt = new SimulatedTable(world, daemons);
      Optional<String> violation =
          new Simulation(world, List.of(volt, daemons, new CutsAndMirror(world, volt, daemons)))
              .run();
      violation.ifPresent(
          found -> violations.add("seed " + seed + " in " + world.weather + ": " + found));
      world.counts().forEach((what, times) -> reached.merge(what, times, Integer::sum));
      if (COUNT == 1) {
        world.trace().forEach(System.out::println);
      } else if (seed < Seeds.FIRST + 2 && violation.isEmpty()) {
        world.bucket.copyTo(directory.resolve("" + seed));
        assertThat(DeltaTable.open(directory.resolve(seed + "/orders_mirror")).longs("amount"))
            .isEqualTo(
                volt.table.rows().stream().map(row -> (Long) row.get("amount")).sorted().toList());
      }
    }

    System.out.println("Reached: " + reached);
    assertThat(violations).isEmpty();
    if (COUNT > 10) {
      assertThat(reached)
          .containsKeys(
              "a block was lost",
              "a complete cut",
              "a crash",
              "a cut that names a version",
              "a cut with missing rows",
              "a deletion vector",
              "a recovery",
              "a whole version",
              "a writer was deposed");
    }
  }
}
