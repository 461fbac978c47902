package io.voltlake.check.nemesis;

import io.voltlake.check.cluster.Waiting;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;

/** Plays one schedule: calm, fault, hold, repair, and again. */
public final class Track {
  private final Schedule schedule;
  private final Function<FaultKind, Nemesis> nemeses;
  private final Listener listener;
  private final Map<FaultKind, Integer> cycles = new HashMap<>();

  /** Hears of each fault as it happens. */
  public interface Listener {
    void struck(FaultKind fault, String description);

    void healed(Cycle cycle);
  }

  public Track(Schedule schedule, Function<FaultKind, Nemesis> nemeses, Listener listener) {
    this.schedule = schedule;
    this.nemeses = nemeses;
    this.listener = listener;
  }

  /** Returns, with everything repaired, once time is up and each fault has had its cycles. */
  public void play(Instant end, int leastCycles) {
    while (true) {
      Schedule.Turn turn = schedule.next();
      boolean enough =
          schedule.faults().stream().allMatch(kind -> cycles.getOrDefault(kind, 0) >= leastCycles);
      if (enough && Instant.now().plus(turn.calm()).isAfter(end)) {
        return;
      }
      Waiting.pause(turn.calm());
      Nemesis.Damage damage = nemeses.apply(turn.fault()).strike(new SplittableRandom(turn.seed()));
      long struck = System.currentTimeMillis();
      listener.struck(turn.fault(), damage.description());
      Waiting.pause(turn.hold());
      long healing = System.currentTimeMillis();
      damage.repair().run();
      cycles.merge(turn.fault(), 1, Integer::sum);
      listener.healed(
          new Cycle(
              turn.fault(), damage.description(), struck, healing, System.currentTimeMillis()));
    }
  }
}
