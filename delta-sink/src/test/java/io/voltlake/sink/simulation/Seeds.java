package io.voltlake.sink.simulation;

import java.util.Optional;
import java.util.function.Function;
import java.util.stream.LongStream;

/** The seeds that the tests run. Public, so that a copy in another class loader can be called. */
public final class Seeds implements Function<String, Optional<String>> {
  static final long IN_CI = 30;
  static final long FIRST = Long.getLong("simulation.first", 0);
  static final long COUNT = Long.getLong("simulation.seeds", IN_CI);

  static LongStream all() {
    return LongStream.range(FIRST, FIRST + COUNT);
  }

  /** The first violation that starts with these words, and its seed. */
  @Override
  public Optional<String> apply(String verdict) {
    for (long seed : all().toArray()) {
      Optional<String> violation = new Simulation(seed).run();
      if (violation.isPresent() && violation.get().startsWith(verdict)) {
        return Optional.of("seed " + seed + ": " + violation.get());
      }
    }
    return Optional.empty();
  }
}
