package io.voltlake.sink.commit;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.sink.commit.Rows.Id;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LedgerTest {
  /** Delivers rows shuffled within a window, in batches of random size. */
  private static Ledger deliver(List<Id> rows, int window, Random random) {
    List<Id> order = new ArrayList<>(rows);
    for (int from = 0; from < order.size(); from += window) {
      Collections.shuffle(order.subList(from, Math.min(order.size(), from + window)), random);
    }
    Ledger ledger = Ledger.EMPTY;
    for (int from = 0, to; from < order.size(); from = to) {
      to = Math.min(order.size(), from + 1 + random.nextInt(200));
      ledger =
          ledger.plus(
              new RepeatFilter(List.of(Rows.of(order.subList(from, to)))).freshRuns(), window == 1);
    }
    return ledger;
  }

  private static List<Id> stretch(long first, long last, long second) {
    return LongStream.rangeClosed(first, last)
        .mapToObj(
            number ->
                new Id(0, number, Rows.START + second * Rows.SECOND + 1000 * (number - first)))
        .collect(Collectors.toList());
  }

  @SafeVarargs
  private static Ledger inOrder(List<Id>... stretches) {
    return deliver(Arrays.stream(stretches).flatMap(List::stream).toList(), 1, new Random(1));
  }

  @Test
  void rowsImportedAheadOfTheDirectRouteAreNotJoinedToThoseBeforeARecovery() {
    Ledger ledger = Ledger.EMPTY.plus(runsOf(stretch(18, 19, 40)), false);
    for (List<Id> block :
        List.of(stretch(1, 19, 0), stretch(20, 24, 1), stretch(12, 17, 39), stretch(20, 30, 41))) {
      ledger = ledger.plus(runsOf(block), true);
    }

    assertThat(ledger.gaps(Long.MAX_VALUE)).isEmpty();
    assertThat(ledger.rewinds(Map.of())).extracting(Rewind::sequence).containsExactly(12L);
  }

  private static Map<Long, List<Run>> runsOf(List<Id> rows) {
    return new RepeatFilter(List.of(Rows.of(rows))).freshRuns();
  }

  @Property(tries = 100, seed = "1")
  void suspectsEveryRowThatItHasTakenIn(@ForAll long seed) {
    Random random = new Random(seed);
    long numbers = 1L << (1 + random.nextInt(61));
    List<Id> rows =
        Stream.generate(
                () ->
                    new Id(
                        random.nextInt(2),
                        random.nextLong(numbers),
                        random.nextLong(100 * Rows.SECOND)))
            .limit(400)
            .distinct()
            .toList();
    Ledger ledger = deliver(rows, 50, random);

    assertThat(rows)
        .allMatch(
            row ->
                ledger.runs(row.partition()).stream()
                    .anyMatch(run -> run.mayHold(row.sequence(), row.timestamp())));
  }

  @Property(tries = 100, seed = "2")
  void countsMissingRowsExactlyInBoundedSpaceWhateverTheOrder(@ForAll long seed) {
    Random random = new Random(seed);
    List<Id> rows = stretch(1, 2000, 0);
    int lossPercent = random.nextInt(3) * 10;
    rows.removeIf(row -> row.sequence() < 2000 && random.nextInt(100) < lossPercent);
    Ledger ledger = deliver(rows, 1 + random.nextInt(2000), random);

    assertThat(ledger.gaps(Batch.CAUGHT_UP).stream().mapToLong(Gap::rows).sum())
        .isEqualTo(2000 - rows.size());
    assertThat(ledger.rewinds(Map.of())).isEmpty();
    assertThat(ledger.runs(0))
        .hasSizeLessThanOrEqualTo(lossPercent == 0 ? 1 : RunMerger.MAX_RUNS + 1);
  }

  @Property(tries = 200, seed = "3")
  void findsOneRewindAndNoGapWhenRowsAroundItComeOutOfOrder(@ForAll long seed) {
    Random random = new Random(seed);
    long reused = 1 + random.nextInt(500);
    List<Id> rows = stretch(1, 500, 0);
    rows.addAll(stretch(reused, 900, 30));
    Ledger ledger = deliver(rows, 1 + random.nextInt(100), random);

    assertThat(ledger.rewinds(Map.of())).extracting(Rewind::sequence).containsExactly(reused);
    assertThat(ledger.gaps(Batch.CAUGHT_UP)).isEmpty();
  }

  /** Rows of which some waited in a queue, for any time since the given second. */
  private static List<Id> queued(long first, long last, long second, Random random) {
    List<Id> rows = new ArrayList<>();
    long start = Rows.START + second * Rows.SECOND;
    long now = start + 30 * Rows.SECOND;
    int share = 1 + random.nextInt(9);
    int step = random.nextBoolean() ? 1000 : 100_000;
    long head = start;
    for (long number = first; number <= last; number++) {
      now += random.nextInt(step);
      head = Math.min(now, head + random.nextInt(step));
      rows.add(new Id(0, number, number < last && random.nextInt(10) < share ? head : now));
    }
    return rows;
  }

  @Property(tries = 200, seed = "4")
  void neverTakesADeepQueueForARewind(@ForAll long seed) {
    Random random = new Random(seed);
    List<Id> rows = queued(1, 1500, 0, random);
    int lossPercent = random.nextInt(2) * 10;
    rows.removeIf(row -> row.sequence() < 1500 && random.nextInt(100) < lossPercent);
    if (random.nextInt(3) == 0) {
      rows.sort(Comparator.comparingLong(Id::timestamp));
    }
    Ledger ledger = deliver(rows, 2 + random.nextInt(1500), random);

    assertThat(ledger.rewinds(Map.of())).isEmpty();
    assertThat(ledger.gaps(Batch.CAUGHT_UP).stream().mapToLong(Gap::rows).sum())
        .isEqualTo(1500 - rows.size());
    assertThat(ledger.runs(0).stream().mapToLong(Run::rows).sum()).isEqualTo(rows.size());
  }

  @Property(tries = 400, seed = "5")
  void findsOneRewindAndNoGapBetweenDeepQueues(@ForAll long seed) {
    Random random = new Random(seed);
    long reused = 500 - random.nextInt(random.nextBoolean() ? 3 : 500);
    List<Id> rows = queued(1, 500, 0, random);
    rows.addAll(queued(reused, 900, 200, random));
    Ledger ledger = deliver(rows, random.nextBoolean() ? 1 : 2 + random.nextInt(60), random);

    assertThat(ledger.rewinds(Map.of()))
        .extracting(rewind -> List.of(rewind.sequence(), rewind.rows()))
        .containsExactly(List.of(reused, 501 - reused));
    assertThat(ledger.gaps(Batch.CAUGHT_UP)).isEmpty();
  }

  @Test
  void seesASecondRewindThatGoesFurtherBack() {
    Ledger ledger = inOrder(stretch(1, 100, 0), stretch(81, 90, 30), stretch(1, 5, 60));

    assertThat(ledger.rewinds(Map.of()))
        .extracting(rewind -> List.of(rewind.sequence(), rewind.rows()))
        .containsExactly(List.of(81L, 20L), List.of(1L, 90L));
    assertThat(ledger.gaps(Batch.CAUGHT_UP)).isEmpty();
  }

  @Test
  void seesAGapAmongNumbersThatAnEarlierTimelineHas() {
    Ledger ledger = inOrder(stretch(1, 100, 0), stretch(1, 10, 1), stretch(21, 30, 2));

    assertThat(ledger.gaps(Batch.CAUGHT_UP)).containsExactly(new Gap(0, 11, 20, 10));
    assertThat(ledger.rewinds(Map.of())).hasSize(1);
  }

  @Test
  void reportsRowsBeforeTheFirstDeliveredAsAGap() {
    assertThat(inOrder(stretch(8, 10, 0)).gaps(Batch.CAUGHT_UP))
        .containsExactly(new Gap(0, 1, 7, 7));
  }

  @Test
  void takesAClockSteppingBackForNeitherGapNorRewind() {
    Ledger ledger = inOrder(stretch(1, 100, 3600), stretch(101, 200, 0));

    assertThat(ledger.gaps(Batch.CAUGHT_UP)).isEmpty();
    assertThat(ledger.rewinds(Map.of())).isEmpty();
  }
}
