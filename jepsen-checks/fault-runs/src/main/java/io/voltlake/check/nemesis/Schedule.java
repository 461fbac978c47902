package io.voltlake.check.nemesis;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** An endless series of faults that depends only on the seed and the faults named. */
public final class Schedule {
  private final List<FaultKind> faults;
  private final SplittableRandom random;
  private final List<FaultKind> round = new ArrayList<>();

  /**
   * One cycle's plan.
   *
   * @param calm the wait before the fault
   * @param hold the wait between the fault and its repair
   * @param seed for the fault's own choices
   */
  public record Turn(FaultKind fault, Duration calm, Duration hold, long seed) {}

  private Schedule(List<FaultKind> faults, SplittableRandom random) {
    this.faults = faults;
    this.random = random;
  }

  /** One schedule for faults on VoltDB and one for the rest. Neither depends on the other. */
  public static List<Schedule> tracks(Set<FaultKind> faults, long seed) {
    SplittableRandom root = new SplittableRandom(seed);
    List<Schedule> tracks = new ArrayList<>();
    for (boolean voltDb : List.of(true, false)) {
      List<FaultKind> own =
          faults.stream().filter(fault -> fault.strikesVoltDb() == voltDb).sorted().toList();
      SplittableRandom random = root.split();
      if (!own.isEmpty()) {
        tracks.add(new Schedule(own, random));
      }
    }
    return tracks;
  }

  /** Each round has every fault once, in a random order. */
  public Turn next() {
    if (round.isEmpty()) {
      round.addAll(faults);
    }
    FaultKind fault = round.remove(random.nextInt(round.size()));
    return new Turn(
        fault,
        Duration.ofMillis(random.nextLong(4_000, 12_000)),
        Duration.ofMillis(random.nextLong(1_000, 9_000)),
        random.nextLong());
  }

  public List<FaultKind> faults() {
    return faults;
  }
}
