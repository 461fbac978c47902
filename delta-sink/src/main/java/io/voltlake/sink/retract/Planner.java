package io.voltlake.sink.retract;

import static java.util.Objects.requireNonNull;

import io.voltlake.sink.config.SettingsException;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** Decides which rows were rolled back, from their identities and the testimony alone. */
final class Planner {
  private final Identities identities;
  private final Testimony testimony;
  private final int window;

  Planner(Identities all, Testimony testimony, int window) {
    this.identities = since(testimony.since(), all);
    this.testimony = testimony;
    this.window = window;
  }

  Plan plan() throws IOException {
    SortedMap<Long, Survey> surveys = new TreeMap<>();
    identities.scan(
        (partition, sequence, micros) ->
            surveys.computeIfAbsent(partition, unused -> new Survey()).add(sequence, micros));
    for (long partition : testimony.positions().keySet()) {
      if (!surveys.containsKey(partition)
          && testimony.positions().getOrDefault(partition, 0L) != 0) {
        throw new SettingsException(
            "--position names partition %d, but the table has rows only of %s"
                .formatted(partition, surveys.keySet()));
      }
    }
    Map<Long, Trace> traces = new HashMap<>();
    for (Map.Entry<Long, Survey> survey : surveys.entrySet()) {
      traces.put(
          survey.getKey(),
          Trace.of(
              identities, survey.getKey(), survey.getValue(), testimony.recoveredAt(), window));
    }
    Map<Long, Crossing> crossings = crossings(lastRecovery(traces.values()));
    SortedMap<Long, Verdict> verdicts = new TreeMap<>();
    surveys.forEach(
        (partition, survey) ->
            verdicts.put(
                partition,
                new PartitionCase(
                        partition,
                        survey,
                        requireNonNull(traces.get(partition)),
                        Optional.ofNullable(crossings.get(partition)),
                        testimony)
                    .verdict()));
    return new Plan(verdicts, testimony.since());
  }

  /** A time that no row from before the last known recovery has reached. */
  private OptionalLong lastRecovery(Collection<Trace> traces) {
    OptionalLong stated =
        LongStream.concat(
                testimony.recoveredAt().stream(),
                testimony.live().stream().mapToLong(LivePositions::startedAt))
            .min();
    if (stated.isPresent()) {
      return stated;
    }
    OptionalLong lastRolledBack =
        traces.stream().flatMap(trace -> trace.spans().stream()).mapToLong(Span::upTo).max();
    if (lastRolledBack.isEmpty()) {
      return lastRolledBack;
    }
    long before = lastRolledBack.getAsLong();
    long after =
        traces.stream()
            .flatMapToLong(Trace::timesAfterRecoveries)
            .filter(time -> time > before)
            .min()
            .orElse(before + 1);
    return OptionalLong.of(ExportClock.divide(before, after));
  }

  private Map<Long, Crossing> crossings(OptionalLong recoveredAt) throws IOException {
    Map<Long, Crossing> crossings = new HashMap<>();
    if (recoveredAt.isPresent()) {
      identities.scan(
          (partition, sequence, micros) ->
              crossings
                  .computeIfAbsent(partition, unused -> new Crossing(recoveredAt.getAsLong()))
                  .add(sequence, micros));
    }
    return crossings;
  }

  private static Identities since(long since, Identities all) {
    return new Identities() {
      @Override
      public void scan(Visitor visitor) throws IOException {
        all.scan(filtered(visitor));
      }

      @Override
      public void scan(long partition, long from, long to, Visitor visitor) throws IOException {
        all.scan(partition, from, to, filtered(visitor));
      }

      private Visitor filtered(Visitor visitor) {
        return (partition, sequence, micros) -> {
          if (micros >= since) {
            visitor.visit(partition, sequence, micros);
          }
        };
      }
    };
  }
}
