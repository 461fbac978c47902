package io.voltlake.sink.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.table.DeltaTable;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.simulation.Simulation.Bug;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Replay one seed with -Dsimulation.first=SEED -Dsimulation.seeds=1. */
class SimulationTest {
  private static final long DEFAULT_SEEDS = 1000;
  private static final long FIRST = Long.getLong("simulation.first", 0);
  private static final long SEEDS = Long.getLong("simulation.seeds", DEFAULT_SEEDS);

  @Test
  void keepsEveryGuaranteeUnderFaultsAndDrainsOnceTheyStop() throws Exception {
    ExecutorService cores =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    try {
      List<Future<Integer>> runs =
          LongStream.range(FIRST, FIRST + SEEDS)
              .mapToObj(seed -> cores.submit(() -> strayEntriesOfSoundRun(seed)))
              .toList();
      int strayEntries = 0;
      for (Future<Integer> run : runs) {
        strayEntries += run.get();
      }
      if (SEEDS >= DEFAULT_SEEDS) {
        assertThat(strayEntries).as("sleepers that took a cleaned version").isPositive();
      }
    } finally {
      cores.shutdownNow();
    }
  }

  private static int strayEntriesOfSoundRun(long seed) {
    Simulation simulation = new Simulation(seed, Bug.NONE);
    assertThat(run(simulation, seed)).as("seed %d", seed).isEmpty();
    return simulation.oracle().strayEntries();
  }

  @Test
  void leavesTablesThatAnotherReaderSeesAlike(@TempDir Path directory) throws IOException {
    int cleanedEntries = 0;
    for (long seed = 0; seed < 15; seed++) {
      Simulation simulation = new Simulation(seed, Bug.NONE);
      assertThat(run(simulation, seed)).isEmpty();
      Path table = directory.resolve("seed-" + seed);
      simulation.bucket().copyTo(table);
      assertThat(DeltaTable.open(table).longs("id"))
          .as("seed %d", seed)
          .isEqualTo(
              simulation.oracle().stored().stream().map(Rows.Id::sequence).sorted().toList());
      cleanedEntries += simulation.oracle().cleanedEntries();
    }
    assertThat(cleanedEntries).as("log entries cleaned up on the way").isPositive();
  }

  @Test
  void repeatsItselfForOneSeed() {
    List<Oracle> runs =
        Stream.generate(() -> new Simulation(7, Bug.NONE))
            .limit(2)
            .peek(each -> run(each, 7))
            .map(Simulation::oracle)
            .toList();
    assertThat(runs.get(0).version()).isPositive().isEqualTo(runs.get(1).version());
    assertThat(runs.get(0).stored()).isEqualTo(runs.get(1).stored());
  }

  @ParameterizedTest
  @CsvSource({
    "ACKNOWLEDGES_BEFORE_COMMIT, lost",
    "NO_FENCING, zombie",
    "NO_PUT_IF_ABSENT, lost",
    "WATERMARK_ONLY, lost"
  })
  void catchesAPlantedFault(Bug bug, String verdict) {
    Optional<String> caught =
        LongStream.range(0, 200)
            .mapToObj(seed -> run(new Simulation(seed, bug), seed))
            .flatMap(Optional::stream)
            .filter(violation -> violation.startsWith(verdict))
            .findFirst();
    assertThat(caught).isPresent();
  }

  private static Optional<String> run(Simulation simulation, long seed) {
    try {
      return simulation.run();
    } catch (IOException | RuntimeException e) {
      throw new AssertionError("seed " + seed, e);
    }
  }
}
