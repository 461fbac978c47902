package io.voltlake.sink.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.sink.commit.RewindRule;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.retract.ModelDatabase;
import io.voltlake.sink.retract.ModelDatabase.Change;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

class CurrentStateTest {
  private static final int INSERT = 1;
  private static final int DELETE = 2;
  private static final int BEFORE = 3;
  private static final int AFTER = 4;
  private static final int MIGRATE = 5;
  private static DuckDb duck;

  @BeforeContainer
  static void createView() throws SQLException {
    duck = new DuckDb();
    duck.execute(
        """
        CREATE TABLE log (volt_partition_id BIGINT, volt_export_sequence_number BIGINT,
          volt_export_timestamp TIMESTAMP, volt_export_operation TINYINT, id INTEGER, val INTEGER);
        CREATE MACRO delta_scan(location) AS TABLE SELECT * FROM main.log
        """);
    duck.register(
        new Settings(Map.of()), new LakeTable("t", "/lake/t", List.of("id", "val"), List.of("id")));
  }

  @AfterContainer
  static void close() throws SQLException {
    duck.close();
  }

  @Property(tries = 120, seed = "6")
  void equalsTheDatabaseAcrossRecoveriesRetractedOrNot(@ForAll long seed) throws SQLException {
    Random random = new Random(seed);
    ModelDatabase database = new ModelDatabase(random).live(random.nextInt(5));
    database.touchEveryPartition();
    database.work(random.nextInt(40));
    while (database.looksLikeADeepQueue()) {
      database.touchEveryPartition();
    }

    assertThat(view(database.exported())).containsExactlyInAnyOrderElementsOf(database.table());
    assertThat(view(database.lineage())).containsExactlyInAnyOrderElementsOf(database.table());
  }

  @Property(tries = 120, seed = "7")
  void keepsTheRowsThatTheRewindRuleKeeps(@ForAll long seed) throws SQLException {
    Random random = new Random(seed);
    ModelDatabase database = new ModelDatabase(random).withDeepQueue().live(random.nextInt(5));
    database.work(random.nextInt(40));
    List<Change> log = eachUnderItsOwnKey(database.exported());
    int lossPercent = 10 * random.nextInt(2);
    log.removeIf(row -> random.nextInt(100) < lossPercent);

    assertThat(view(log))
        .containsExactlyInAnyOrderElementsOf(
            standing(log).stream().map(row -> row.id() + "|" + row.val()).toList());
  }

  @Property(tries = 80, seed = "8")
  void keepsTheSameRowsBehindADeepQueue(@ForAll long seed) throws SQLException {
    Random random = new Random(seed);
    ModelDatabase database = new ModelDatabase(random).withDeepQueue().live(random.nextInt(2));
    database.drainQueue();
    database.work(random.nextInt(60));

    assertThat(view(database.exported())).containsExactlyInAnyOrderElementsOf(database.table());
  }

  @Example
  void keepsAKeyThatAQueuedTransactionPutInAnotherPartition() throws SQLException {
    assertThat(
            view(
                at(0, 1, 60, DELETE, 1, 10),
                at(1, 1, 61, INSERT, 2, 20),
                at(1, 2, 20, INSERT, 1, 11)))
        .containsExactlyInAnyOrder("1|11", "2|20");
  }

  /** As inserts of distinct keys, so that the view shows every row that it takes to stand. */
  private static List<Change> eachUnderItsOwnKey(List<Change> log) {
    List<Change> inserts = new ArrayList<>();
    for (Change row : log) {
      inserts.add(
          new Change(row.partition(), row.sequence(), row.micros(), INSERT, inserts.size(), 0));
    }
    return inserts;
  }

  private static List<Change> standing(List<Change> log) {
    List<Change> standing = new ArrayList<>();
    for (List<Change> rows :
        log.stream().collect(Collectors.groupingBy(Change::partition)).values()) {
      Map<Long, TreeSet<Long>> times = new TreeMap<>();
      rows.forEach(
          row ->
              times.computeIfAbsent(row.sequence(), unused -> new TreeSet<>()).add(row.micros()));
      RewindRule rule = new RewindRule(OptionalLong.empty());
      times.forEach(
          (sequence, all) ->
              rule.add(
                  sequence,
                  all.size(),
                  all.size() == 1 ? RewindRule.ABSENT : all.lower(all.last()),
                  all.last()));
      rows.stream()
          .filter(
              row ->
                  rule.spans().stream()
                      .noneMatch(span -> span.covers(row.sequence(), row.micros())))
          .forEach(standing::add);
    }
    return standing;
  }

  @Example
  void followsUpdatesKeyChangesDeletesAndMigration() throws SQLException {
    assertThat(
            view(
                at(0, 1, 0, INSERT, 1, 10),
                at(0, 2, 0, INSERT, 2, 20),
                at(0, 3, 0, INSERT, 3, 30),
                at(0, 4, 0, INSERT, 4, 40),
                at(0, 5, 1, BEFORE, 1, 10),
                at(0, 6, 1, AFTER, 1, 11),
                at(0, 7, 2, BEFORE, 2, 20),
                at(0, 8, 2, AFTER, 9, 20),
                at(0, 9, 3, DELETE, 3, 30),
                at(0, 10, 4, MIGRATE, 4, 40)))
        .containsExactlyInAnyOrder("1|11", "9|20");
  }

  @Example
  void trustsSequenceNumbersOverAClockThatFellAnHour() throws SQLException {
    assertThat(view(at(0, 1, 3600, INSERT, 1, 10), at(0, 2, 0, AFTER, 1, 11)))
        .containsExactly("1|11");
  }

  @Example
  void undoesRolledBackRowsWhoseNumbersAreNotReusedYet() throws SQLException {
    assertThat(
            view(
                at(0, 1, 0, INSERT, 1, 10),
                at(0, 2, 1, INSERT, 2, 20),
                at(0, 3, 3590, DELETE, 1, 10),
                at(0, 4, 3591, INSERT, 3, 30),
                at(0, 2, 3600, INSERT, 4, 40)))
        .containsExactlyInAnyOrder("1|10", "4|40");
  }

  @Example
  void hidesARolledBackRowWhoseSuccessorIsStillOnItsWay() throws SQLException {
    assertThat(
            view(
                at(0, 1, 0, INSERT, 1, 10),
                at(0, 2, 1, INSERT, 2, 20),
                at(0, 3, 2, INSERT, 3, 30),
                at(0, 1, 60, INSERT, 4, 40),
                at(0, 3, 62, INSERT, 6, 60)))
        .containsExactlyInAnyOrder("4|40", "6|60");
  }

  @Example
  void keepsAKeyThatMovedToAPartitionWithASlowerClock() throws SQLException {
    assertThat(view(at(0, 1, 61, DELETE, 1, 10), at(1, 1, 60, INSERT, 1, 11)))
        .containsExactly("1|11");
  }

  @Example
  void followsRowsThatAResizeMovedUnseen() throws SQLException {
    assertThat(
            view(
                at(0, 1, 0, INSERT, 1, 10),
                at(0, 2, 0, INSERT, 2, 20),
                at(2, 1, 60, DELETE, 1, 10),
                at(2, 2, 60, BEFORE, 2, 20),
                at(2, 3, 60, AFTER, 2, 21)))
        .containsExactly("2|21");
  }

  private static Change at(int partition, long sequence, long second, int change, int id, int val) {
    return new Change(partition, sequence, (1_800_000_000 + second) * 1_000_000, change, id, val);
  }

  private static List<String> view(Change... log) throws SQLException {
    return view(List.of(log));
  }

  private static List<String> view(List<Change> log) throws SQLException {
    duck.execute(
        log.stream()
            .map(
                row ->
                    "(%d, %d, make_timestamp(%d), %d, %d, %d)"
                        .formatted(
                            row.partition(),
                            row.sequence(),
                            row.micros(),
                            row.operation(),
                            row.id(),
                            row.val()))
            .collect(Collectors.joining(",", "TRUNCATE log; INSERT INTO log VALUES ", "")));
    return duck.rows("SELECT * FROM voltdb.t_current");
  }
}
