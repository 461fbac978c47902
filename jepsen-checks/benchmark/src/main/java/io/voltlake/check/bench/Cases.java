package io.voltlake.check.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Every case of the benchmark, in the order in which they run. */
final class Cases implements Iterable<String> {
  static List<BenchCase> all() {
    return Stream.of(
            standard(), mirrors(), requests(), List.of(new CompactCase()), ImportCase.all())
        .<BenchCase>flatMap(List::stream)
        .toList();
  }

  private static List<BenchCase> mirrors() {
    return List.of(
        new MirrorMergeCase(),
        new MirrorTenfoldCase(),
        new MirrorFreshnessCase(),
        new MirrorLoadCase(),
        new MirrorReadCase());
  }

  private static List<BenchCase> requests() {
    return List.of(
        new IdleRequestsCase(),
        new CommitRequestsCase(),
        new CutRequestsCase(),
        new MirrorRequestsCase(),
        new VacuumRequestsCase());
  }

  /** Those that run unless others are named. The imports write gigabytes of small files. */
  private static List<BenchCase> standard() {
    List<BenchCase> cases =
        new ArrayList<>(
            List.of(
                new ParquetCase(),
                new SustainedCase(),
                DrainCase.narrow(),
                DrainCase.wide(),
                new KafkaCase()));
    for (boolean onMinio : List.of(false, true)) {
      cases.add(new FreshnessCase(onMinio, Duration.ofMillis(250)));
      cases.add(new FreshnessCase(onMinio, Duration.ofSeconds(1)));
    }
    cases.addAll(
        List.of(
            new CatchUpCase(),
            new TenfoldCase(),
            new StreamsCase(),
            new FlatCostCase(),
            new CutCostCase()));
    return cases;
  }

  /**
   * A name also stands for those that go on from it, as freshness does for freshness-disk-250ms.
   */
  static List<BenchCase> named(List<String> names) {
    Map<String, BenchCase> chosen = new LinkedHashMap<>();
    for (String name : names) {
      List<BenchCase> matches =
          all().stream().filter(one -> (one.name() + "-").startsWith(name + "-")).toList();
      if (matches.isEmpty()) {
        throw new IllegalArgumentException(
            "There is no case " + name + ". Choose from " + String.join(", ", new Cases()) + ".");
      }
      matches.forEach(one -> chosen.put(one.name(), one));
    }
    return names.isEmpty() ? standard() : List.copyOf(chosen.values());
  }

  @Override
  public Iterator<String> iterator() {
    return all().stream().map(BenchCase::name).iterator();
  }
}
