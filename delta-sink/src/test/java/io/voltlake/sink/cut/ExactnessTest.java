package io.voltlake.sink.cut;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.sink.cut.Exactness.Exact;
import io.voltlake.sink.cut.Exactness.Unproved;
import io.voltlake.sink.cut.Exactness.Verdict;
import io.voltlake.sink.cut.ExportStatistics.Replica;
import io.voltlake.sink.cut.ModelCluster.Hazards;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ExactnessTest {
  private static final ExportLayout LAYOUT =
      new ExportLayout(
          "1", 2, Duration.ofSeconds(1), Map.of("s", new ExportLayout.Stream(false, 1000)));

  /** A precaution that an attempt leaves out, to show that the model can tell. */
  private enum Without {
    NOTHING,
    TIMER_CHECK,
    SIZE_CHECK,
    FENCE
  }

  private enum Outcome {
    RIGHT,
    WRONG,
    DROPPED
  }

  @Property(tries = 3000, seed = "1")
  void countsJudgedExactAreAPrefixOfTheSerialOrderWithAllEarlierTransactions(@ForAll long seed) {
    Random random = new Random(seed);

    assertThat(attempt(random, Hazards.random(random), Without.NOTHING))
        .isNotEqualTo(Outcome.WRONG);
  }

  @Property(tries = 200, seed = "2")
  void aHealthyBusyClusterAlwaysGivesACut(@ForAll long seed) {
    assertThat(attempt(new Random(seed), new Hazards(2, 0, 100, 0), Without.NOTHING))
        .isEqualTo(Outcome.RIGHT);
  }

  @Example
  void eachPrecautionIsNeeded() {
    Map.of(
            Without.TIMER_CHECK, new Hazards(2, 400, 100, 0),
            Without.SIZE_CHECK, new Hazards(2, 0, 700_000, 0),
            Without.FENCE, new Hazards(2, 0, 100, 10))
        .forEach(
            (without, hazards) -> {
              assertThat(isEverWrong(hazards, without)).as("without %s", without).isTrue();
              assertThat(isEverWrong(hazards, Without.NOTHING)).as("with %s", without).isFalse();
            });
  }

  @Example
  void anIdleDatabaseGivesACutHoweverLongTheBarrierTakes() {
    assertThat(judge(reading(0, 5, 7), reading(9000, 5, 7), reading(20_000, 5, 7)))
        .isInstanceOf(Exact.class);
    assertThat(reason(judge(reading(0, 5, 6), reading(10, 5, 7), reading(1000, 5, 7))))
        .contains("took 1000 ms", "flush interval of 1000 ms");
  }

  @Example
  void aChangeOfTheClusterProvesNothing() {
    ExportStatistics steady = reading(5, 5, 7);

    assertThat(reason(judge(steady, new ExportStatistics(2, steady.replicas()), steady)))
        .contains("changed");
    assertThat(reason(judge(steady, steady, reading(5, 5)))).contains("changed");
    assertThat(reason(judge(reading(5, 5), reading(5, 5), reading(5, 5))))
        .contains("1 of the 2 partitions");
    assertThat(reason(judge(steady, reading(5, 4, 7), reading(5, 4, 7)))).contains("fell");
    assertThat(reason(judge(steady, reading(4, 5, 7), steady))).contains("went back");
  }

  @Example
  void rowsThatCouldFillABlockAreLeftToBeMeasured() {
    Verdict verdict = judge(reading(0, 1, 1), reading(1, 1999, 2000), reading(2, 1999, 2000));

    assertThat(((Exact) verdict).mayHaveFilledBlock()).isEqualTo(Map.of(new Source("s", 1), 1L));
  }

  private static boolean isEverWrong(Hazards hazards, Without without) {
    return LongStream.range(0, 4000)
        .anyMatch(seed -> attempt(new Random(seed), hazards, without) == Outcome.WRONG);
  }

  private static Outcome attempt(Random random, Hazards hazards, Without without) {
    ModelCluster cluster = new ModelCluster(random, hazards);
    for (int i = random.nextInt(30); i > 0; i--) {
      cluster.work();
    }
    ExportLayout layout = cluster.layout();
    if (without == Without.TIMER_CHECK) {
      layout = new ExportLayout("1", layout.partitions(), Duration.ofDays(1), layout.streams());
    }
    ExportStatistics before = cluster.statistics();
    int earlier = cluster.transactions();
    cluster.barrier();
    ExportStatistics after = cluster.statistics();
    if (without != Without.FENCE) {
      cluster.fence();
    }
    if (Exactness.judge(layout, before, after, cluster.statistics()) instanceof Exact exact
        && (without == Without.SIZE_CHECK || exact.mayHaveFilledBlock().isEmpty())) {
      return cluster.isPrefix(exact.positions(), earlier) ? Outcome.RIGHT : Outcome.WRONG;
    }
    return Outcome.DROPPED;
  }

  private static Verdict judge(
      ExportStatistics before, ExportStatistics after, ExportStatistics confirmation) {
    return Exactness.judge(LAYOUT, before, after, confirmation);
  }

  private static String reason(Verdict verdict) {
    return ((Unproved) verdict).reason();
  }

  private static ExportStatistics reading(long millis, long... counts) {
    List<Replica> replicas =
        LongStream.range(0, counts.length)
            .mapToObj(
                at ->
                    new Replica(
                        new Source("s", at),
                        "lake",
                        0,
                        1000 * millis,
                        counts[(int) at],
                        0,
                        0,
                        0,
                        true,
                        false))
            .toList();
    return new ExportStatistics(1, replicas);
  }
}
