package io.voltlake.check.nemesis;

import static io.voltlake.check.nemesis.FaultKind.KILL_NODE;
import static io.voltlake.check.nemesis.FaultKind.KILL_SINK;
import static io.voltlake.check.nemesis.FaultKind.PARTITION;
import static io.voltlake.check.nemesis.FaultKind.PAUSE_SINK;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ScheduleTest {
  @Property(tries = 50, seed = "1")
  void aTrackDependsOnlyOnTheSeedAndItsOwnFaults(@ForAll long seed) {
    Set<FaultKind> sink = Set.of(KILL_SINK, PAUSE_SINK);
    List<Schedule.Turn> alone = turns(Schedule.tracks(sink, seed).get(0));
    Set<FaultKind> both = Set.of(KILL_NODE, PARTITION, KILL_SINK, PAUSE_SINK);

    assertThat(turns(Schedule.tracks(both, seed).get(1))).isEqualTo(alone);
    assertThat(turns(Schedule.tracks(sink, seed + 1).get(0))).isNotEqualTo(alone);
  }

  @Property(tries = 50, seed = "2")
  void everyRoundHasEachFaultOnce(@ForAll long seed) {
    for (Schedule track : Schedule.tracks(Set.of(FaultKind.values()), seed)) {
      for (int round = 0; round < 3; round++) {
        assertThat(
                Stream.generate(track::next).limit(track.faults().size()).map(Schedule.Turn::fault))
            .containsExactlyInAnyOrderElementsOf(track.faults());
      }
    }
  }

  private static List<Schedule.Turn> turns(Schedule schedule) {
    return Stream.generate(schedule::next).limit(12).toList();
  }
}
