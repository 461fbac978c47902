package io.voltlake.sink.retract;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.sink.retract.LivePositions.Position;
import io.voltlake.sink.retract.ModelDatabase.Change;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PlannerTest {
  private static final long SECOND = 1_000_000;
  private static final int SMALL_WINDOW = 7;

  private final List<Change> rows = new ArrayList<>();

  @Property(tries = 1500, seed = "6")
  void findsExactlyTheRolledBackRowsOnceEveryPartitionHasMovedOn(@ForAll long seed)
      throws IOException {
    Random random = new Random(seed);
    ModelDatabase database = new ModelDatabase(random).live(random.nextInt(5));
    database.touchEveryPartition();
    database.work(random.nextInt(40));

    Plan plan = plan(database.exported(), Evidence.NONE);
    Plan unaided = plan;
    assertThat(database.lineage()).noneMatch(row -> covers(unaided, row));
    if (plan.refused() || database.looksLikeADeepQueue()) {
      plan = plan(database.exported(), askingVolt(database));
    }

    assertThat(plan.verdicts().values()).noneMatch(Verdict::refused);
    assertThat(kept(database.exported(), plan))
        .containsExactlyInAnyOrderElementsOf(database.lineage());
  }

  @Property(tries = 1500, seed = "7")
  void findsThemInQuietPartitionsTooByAskingVolt(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    ModelDatabase database = new ModelDatabase(random).live(1 + random.nextInt(4));
    database.work(random.nextInt(3));

    Plan plan = plan(database.exported(), askingVolt(database));

    assertThat(plan.verdicts().values()).noneMatch(Verdict::refused);
    assertThat(kept(database.exported(), plan))
        .containsExactlyInAnyOrderElementsOf(database.lineage());
  }

  @Property(tries = 1500, seed = "8")
  void neverTakesAStandingRowWhateverHasNotArrived(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    ModelDatabase database = new ModelDatabase(random).live(random.nextInt(4));
    database.work(random.nextInt(30));
    List<Change> arrived =
        database.exported().stream().filter(row -> random.nextInt(12) > 0).toList();

    Plan plan = plan(arrived, random.nextBoolean() ? Evidence.NONE : askingVolt(database));

    assertThat(database.lineage())
        .filteredOn(row -> arrived.contains(row) && covers(plan, row))
        .isEmpty();
  }

  @Property(tries = 300, seed = "9")
  void takesNothingForADeepQueueAlone(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    ModelDatabase database = new ModelDatabase(random).withDeepQueue();
    database.work(random.nextInt(200));

    Plan plan =
        plan(database.exported(), random.nextBoolean() ? Evidence.NONE : askingVolt(database));

    assertThat(plan.verdicts().values())
        .allMatch(verdict -> !verdict.refused() && verdict.spans().isEmpty());
  }

  @Property(tries = 3000, seed = "10")
  void findsExactlyTheRolledBackRowsBehindADeepQueueByAskingVolt(@ForAll long seed)
      throws IOException {
    Random random = new Random(seed);
    ModelDatabase database = new ModelDatabase(random).withDeepQueue().live(1 + random.nextInt(4));
    database.work(random.nextInt(60));

    Plan plan = plan(database.exported(), askingVolt(database));

    assertThat(plan.verdicts().values()).noneMatch(Verdict::refused);
    assertThat(kept(database.exported(), plan))
        .containsExactlyInAnyOrderElementsOf(database.lineage());
  }

  @Property(tries = 3000, seed = "11")
  void neverTakesARowThatOnlyWaitedInAQueue(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    ModelDatabase database = new ModelDatabase(random).withDeepQueue().live(random.nextInt(4));
    database.work(random.nextInt(60));

    Plan plan = plan(database.exported(), Evidence.NONE);

    assertThat(database.lineage()).noneMatch(row -> covers(plan, row));
  }

  @Example
  void keepsQueuedRowsThatAreOlderThanEveryOtherNewRow() throws IOException {
    export(0, 1, 100, 10);
    export(0, 51, 70, 60);
    export(0, 71, 80, 30);

    assertThat(taken(Evidence.NONE)).isEqualTo(exported(0, 51, 100, 10));
  }

  @Example
  void aPositionDoesNotTakeRowsThatMayHaveBeenQueued() throws IOException {
    export(0, 1, 10, 0);
    export(0, 10, 10, 60);
    export(1, 1, 10, 0);
    export(1, 11, 12, 40);

    assertThat(refusal(1, giving(1, 10))).contains("--recovered-at");
    assertThat(taken(dated(Map.of(1L, 10L), 30))).isEqualTo(exported(0, 10, 10, 0));
  }

  @Example
  void takesTheReusedNumbersAndTheTailBeyondThem() throws IOException {
    export(0, 1, 900, 0);
    export(0, 701, 750, 60);

    assertThat(taken(Evidence.NONE)).isEqualTo(exported(0, 701, 900, 0));
  }

  @Example
  void aClockThatFallsWithoutAReusedNumberIsNoRewind() throws IOException {
    export(0, 1, 10, 3600);
    export(0, 11, 20, 0);

    assertThat(taken(Evidence.NONE)).isEmpty();
  }

  @Example
  void needsAPositionForAQuietPartition() throws IOException {
    export(0, 1, 10, 0);
    export(1, 1, 10, 0);
    export(0, 10, 12, 60);

    assertThat(refusal(1, Evidence.NONE)).contains("--volt", "--position 1=");
    assertThat(taken(giving(1, 8))).filteredOn(row -> row.partition() == 1).hasSize(2);
    assertThat(taken(giving(1, 10))).hasSize(1);
  }

  @Example
  void aPositionNeverTakesRowsThatCameAfterTheRecovery() throws IOException {
    export(0, 1, 8, 0);
    export(0, 9, 12, 60);

    assertThat(refusal(0, giving(0, 8))).contains("--recovered-at");
    assertThat(taken(dated(Map.of(0L, 8L), 30))).isEmpty();
    assertThat(refusal(0, dated(Map.of(0L, 5L), 30))).contains("start at 9", "contradicts");
  }

  @Example
  void refusesARestartAtOneUntilToldWhatItWas() throws IOException {
    export(0, 1, 10, 0);
    export(0, 1, 5, 60);
    export(0, 4, 4, 120);

    assertThat(refusal(0, Evidence.NONE)).contains("recreated stream or a restore");
    assertThat(taken(giving(0, 0))).hasSize(12);
    assertThat(taken(new Evidence(Map.of(), OptionalLong.empty(), 30 * SECOND, Optional.empty())))
        .isEqualTo(exported(0, 4, 5, 60));
  }

  @Example
  void refusesADatabaseThatWasRestoredAndHasExportedNothing() throws IOException {
    export(0, 5, 10, 0);

    assertThat(refusal(0, volt(30, new Position(0, 0)))).contains("starts again at 1");
  }

  @Example
  void findsRolledBackRowsThatArrivedAfterAnEarlierRetraction() throws IOException {
    export(0, 1, 5, 0);
    export(0, 6, 7, 60);
    export(0, 11, 12, 1);

    assertThat(taken(volt(30, new Position(7, 60 * SECOND)))).isEqualTo(exported(0, 11, 12, 1));
  }

  @Example
  void refusesADatabaseThatNeverStopped() throws IOException {
    export(0, 1, 10, 60);

    assertThat(refusal(0, volt(30, new Position(4, 0)))).contains("another database");
  }

  @Example
  void refusesWhileVoltHasRowsThatTheTableLacks() throws IOException {
    export(0, 1, 10, 0);

    assertThat(refusal(0, volt(30, new Position(8, 60 * SECOND)))).contains("not caught up");
  }

  @Example
  void refusesWhileNewRowsAreMissingAmongTheReusedNumbers() throws IOException {
    export(0, 1, 20, 0);
    export(0, 11, 12, 60);
    export(0, 15, 16, 60);

    assertThat(refusal(0, Evidence.NONE)).contains("row 13 has not arrived", "not caught up");
    assertThat(taken(giving(0, 10))).isEqualTo(exported(0, 11, 20, 0));
  }

  @Example
  void refusesWhileAHoleCouldHideAPartitionsRewind() throws IOException {
    export(0, 1, 10, 0);
    export(0, 10, 10, 60);
    export(1, 1, 10, 0);
    export(1, 15, 15, 60);

    assertThat(refusal(1, Evidence.NONE)).contains("row 11 has not arrived");
  }

  @Example
  void refusesATailThatCouldHaveWaitedInTheNewQueue() throws IOException {
    export(0, 1, 10, 0);
    export(0, 9, 10, 60);
    export(0, 11, 11, 40);

    assertThat(refusal(0, Evidence.NONE)).contains("--recovered-at");
    assertThat(taken(dated(Map.of(), 30))).isEqualTo(exported(0, 9, 10, 0));
    assertThat(taken(dated(Map.of(), 50))).hasSize(3);
  }

  @Example
  void crossesFullPagesAndVastHoles() throws IOException {
    export(0, 1, 140_000, 0);
    export(0, 1L << 50, 1L << 50, 1);
    export(0, 70_000, 70_001, 600);

    Plan plan = new Planner(identities(rows), Evidence.NONE, SortedScan.WINDOW).plan();

    assertThat(kept(rows, plan)).hasSize(70_001);
  }

  private void export(int partition, long first, long last, long second) {
    rows.addAll(exported(partition, first, last, second));
  }

  private static List<Change> exported(int partition, long first, long last, long second) {
    return LongStream.rangeClosed(first, last)
        .mapToObj(sequence -> new Change(partition, sequence, second * SECOND, 1, 0, 0))
        .toList();
  }

  private List<Change> taken(Evidence evidence) throws IOException {
    Plan plan = plan(rows, evidence);
    assertThat(plan.verdicts().values()).noneMatch(Verdict::refused);
    return rows.stream().filter(row -> covers(plan, row)).toList();
  }

  private String refusal(long partition, Evidence evidence) throws IOException {
    Verdict verdict = plan(rows, evidence).verdicts().get(partition);
    assertThat(verdict.refused()).as(verdict.reason()).isTrue();
    return verdict.reason();
  }

  private static Evidence giving(long partition, long last) {
    return new Evidence(
        Map.of(partition, last), OptionalLong.empty(), Evidence.ALWAYS, Optional.empty());
  }

  private static Evidence dated(Map<Long, Long> positions, long second) {
    return new Evidence(
        positions, OptionalLong.of(second * SECOND), Evidence.ALWAYS, Optional.empty());
  }

  private static Evidence volt(long startSecond, Position position) {
    return live(new LivePositions(startSecond * SECOND, Map.of(0L, position)));
  }

  private static Evidence askingVolt(ModelDatabase database) {
    Map<Long, Position> positions = new HashMap<>();
    for (int partition = 0; partition < ModelDatabase.PARTITIONS; partition++) {
      positions.put(
          (long) partition,
          new Position(database.position(partition), database.newestSinceRecovery(partition)));
    }
    return live(new LivePositions(database.startedAt(), positions));
  }

  private static Evidence live(LivePositions positions) {
    return new Evidence(Map.of(), OptionalLong.empty(), Evidence.ALWAYS, Optional.of(positions));
  }

  private static List<Change> kept(List<Change> all, Plan plan) {
    return all.stream().filter(row -> !covers(plan, row)).toList();
  }

  private static boolean covers(Plan plan, Change row) {
    return plan.covers(row.partition(), row.sequence(), row.micros());
  }

  private static Plan plan(List<Change> all, Evidence evidence) throws IOException {
    return new Planner(identities(all), evidence, SMALL_WINDOW).plan();
  }

  private static Identities identities(List<Change> all) {
    return new Identities() {
      @Override
      public void scan(Visitor visitor) {
        all.forEach(row -> visitor.visit(row.partition(), row.sequence(), row.micros()));
      }

      @Override
      public void scan(long partition, long from, long to, Visitor visitor) {
        scan(visitor);
      }
    };
  }
}
