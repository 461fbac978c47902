package io.voltlake.sink.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.IdentityRange;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompactionPlannerTest {
  private static final long TARGET = 128 << 20;

  private final CompactionPlanner planner = new CompactionPlanner(TARGET, 20);
  private final Set<DataFile> live = new LinkedHashSet<>();
  private long names;
  private long rewrittenRows;

  private void add(String partition, long rows, long now) {
    add(partition, rows, now, now);
  }

  private void add(String partition, long rows, long now, long exported) {
    live.add(
        new DataFile(
            "volt-1-%016x.parquet".formatted(names++),
            partition,
            3000 + 40 * rows,
            now,
            rows,
            new IdentityRange(0, 0, 0, 0, exported * 1000, exported * 1000)));
  }

  private void compact(long now) {
    for (List<DataFile> merge : planner.due(live, now)) {
      assertThat(CompactionPlanner.size(merge)).isLessThanOrEqualTo(TARGET);
      merge.forEach(live::remove);
      long rows = merge.stream().mapToLong(DataFile::rows).sum();
      rewrittenRows += rows;
      add(merge.get(0).partitionValue(), rows, now);
    }
  }

  private long smallFiles() {
    return live.stream().filter(file -> file.size() < TARGET / 2).count();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 100, 10_000})
  void keepsFilesFewAndRewritesEachRowOnlyAFewTimesAtACommitASecond(long rowsPerCommit) {
    int commits = 30_000;
    for (long second = 0; second < commits; second++) {
      add("day " + second / 20_000, rowsPerCommit, second * 1000);
      compact(second * 1000);
      assertThat(smallFiles()).isLessThanOrEqualTo(100);
    }

    assertThat((double) rewrittenRows / (commits * rowsPerCommit)).isBetween(1.0, 4.5);
  }

  @Test
  void mergesSoonerWhenEveryCommitTouchesManyPartitions() {
    for (long second = 0; second < 2000; second++) {
      for (int partition = 0; partition < 10; partition++) {
        add("value " + partition, 50, second * 1000);
      }
      compact(second * 1000);
      assertThat(smallFiles()).isLessThanOrEqualTo(120);
    }
  }

  @Test
  void yieldsToABacklogOnlyWhileItDrainsAndFilesAreFew() {
    add("today", 30_000, 60_000, 59_500);
    assertThat(planner.yieldsToBacklog(live, 60_000)).as("fresh rows").isFalse();

    add("today", 10, 60_500, 10_000);
    assertThat(planner.yieldsToBacklog(live, 60_500)).as("a few late rows").isFalse();

    add("today", 30_000, 61_000, 10_000);
    assertThat(planner.yieldsToBacklog(live, 61_000)).as("old rows").isTrue();
    assertThat(planner.yieldsToBacklog(live, 65_000)).as("drained").isFalse();

    LongStream.range(0, 200).forEach(file -> add("today", 30_000, 61_000, 10_000));
    assertThat(planner.yieldsToBacklog(live, 61_000)).as("crowded").isFalse();
  }

  @Test
  void tidiesAQuietPartitionButDoesNotRewriteItForOneLateRow() {
    LongStream.of(4000, 3000, 20, 1).forEach(rows -> add("old", rows, 0));
    compact(3_600_000);
    assertThat(live).hasSize(1);

    add("old", 1, 3_600_000);
    assertThat(planner.due(live, 7_200_000)).isEmpty();
  }
}
