package io.voltlake.sink.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.table.DeltaTable;
import io.voltlake.sink.commit.Rows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** To replay one seed and see its requests: -Dsimulation.first=SEED -Dsimulation.seeds=1. */
@ExtendWith(QuietLog.class)
class SimulationTest {
  private static final int READ_BY_KERNEL = 6;

  @Test
  void keepsEveryGuaranteeUnderFaultsAndDrainsOnceTheyStop(@TempDir Path directory)
      throws IOException {
    Map<String, Integer> reached = new TreeMap<>();
    List<String> violations = new ArrayList<>();
    for (long seed : Seeds.all().toArray()) {
      Simulation simulation = new Simulation(seed);
      String name = "seed " + seed + " in " + simulation.world.weather;
      simulation.run().ifPresent(violation -> violations.add(name + ": " + violation));
      simulation.world.counts().forEach((what, times) -> reached.merge(what, times, Integer::sum));
      if (Seeds.COUNT == 1) {
        simulation.world.trace().forEach(System.out::println);
      } else if (seed < Seeds.FIRST + READ_BY_KERNEL && violations.isEmpty()) {
        assertAnotherReaderAgrees(simulation, directory.resolve("seed-" + seed));
      }
    }
    System.out.println("Reached: " + reached);
    assertThat(violations).isEmpty();
    if (Seeds.COUNT >= Seeds.IN_CI) {
      assertThat(reached)
          .containsKeys(
              "a commit to compact",
              "a commit to downgrade",
              "a commit to erase",
              "a commit to expire",
              "a purge",
              "a commit to migrate",
              "a commit to retract",
              "a commit to vacuum",
              "a count of gaps and rewinds",
              "a crash",
              "a repeat",
              "a sleeper took a cleaned version",
              "a truncation was noticed",
              "a writer was deposed",
              "another engine cleaned the log",
              "another engine's OPTIMIZE",
              "another engine's RESTORE");
    }
  }

  private static void assertAnotherReaderAgrees(Simulation simulation, Path lake)
      throws IOException {
    simulation.world.bucket.copyTo(lake);
    assertThat(DeltaTable.open(lake.resolve(SimulatedVolt.STREAM)).longs("id"))
        .as("%s", lake.getFileName())
        .isEqualTo(
            simulation.guarantees.stored().stream().map(Rows.Id::sequence).sorted().toList());
  }

  @Test
  void makesTheSameRequestsAtTheSameTimesForOneSeed() {
    for (long seed : Seeds.all().limit(2).toArray()) {
      assertThat(requestsOf(seed)).hasSizeGreaterThan(100).isEqualTo(requestsOf(seed));
    }
  }

  /** Without the random parts of file names, which steer nothing. */
  private static List<String> requestsOf(long seed) {
    Simulation simulation = new Simulation(seed);
    simulation.run();
    return simulation.world.trace().stream()
        .map(request -> request.toString().replaceAll("-\\p{XDigit}{16}\\.|ledger/\\d+", "*"))
        .toList();
  }
}
