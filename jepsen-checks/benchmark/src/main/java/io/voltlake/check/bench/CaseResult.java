package io.voltlake.check.bench;

import io.voltlake.check.check.Validity;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The repeats of one case.
 *
 * @param failure why it stopped early, if it did
 */
record CaseResult(BenchCase measured, List<Figures> repeats, Optional<Exception> failure) {
  /** Each figure over all repeats. */
  Map<String, Samples> figures() {
    Map<String, Samples> figures = new LinkedHashMap<>();
    for (Figures repeat : repeats) {
      repeat
          .values()
          .forEach((name, value) -> figures.computeIfAbsent(name, any -> new Samples()).add(value));
    }
    return figures;
  }

  Optional<Target> target(String figure) {
    return measured.targets().stream().filter(target -> target.figure().equals(figure)).findFirst();
  }

  /** Whether its tables were right. Targets have no say: they depend on the machine. */
  Validity validity() {
    return Validity.of(
        failure.filter(WrongTableException.class::isInstance).isPresent(), failure.isPresent());
  }

  Optional<String> problem() {
    return failure.map(e -> Objects.requireNonNullElse(e.getMessage(), e.toString()));
  }
}
