package io.voltlake.sink.retract;

import static java.util.Objects.requireNonNull;

import io.voltlake.sink.commit.RewindRule;
import io.voltlake.sink.commit.RewindRule.Span;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.retract.RecoveryBoundary.Time;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** Decides which rows were rolled back, from their identities and the evidence alone. */
final class Planner {
  private final Identities identities;
  private final Evidence evidence;
  private final int window;

  Planner(Identities all, Evidence evidence, int window) {
    this.identities = since(evidence.since(), all);
    this.evidence = evidence;
    this.window = window;
  }

  Plan plan() throws IOException {
    SortedMap<Long, PartitionSummary> summaries = new TreeMap<>();
    identities.scan(
        (partition, sequence, micros) ->
            summaries
                .computeIfAbsent(partition, unused -> new PartitionSummary())
                .add(sequence, micros));
    for (long partition : evidence.positions().keySet()) {
      if (!summaries.containsKey(partition)
          && evidence.positions().getOrDefault(partition, 0L) != 0) {
        throw new SettingsException(
            "--position names partition %d, but the table has rows only of %s"
                .formatted(partition, summaries.keySet()));
      }
    }
    Map<Long, RewindRule> rules = new HashMap<>();
    for (Map.Entry<Long, PartitionSummary> summary : summaries.entrySet()) {
      rules.put(
          summary.getKey(),
          SortedScan.apply(
              identities, summary.getKey(), summary.getValue(), statedRecovery(), window));
    }
    Map<Long, RecoveryBoundary> boundaries = boundaries(lastRecovery(rules.values()));
    SortedMap<Long, Verdict> verdicts = new TreeMap<>();
    summaries.forEach(
        (partition, summary) ->
            verdicts.put(
                partition,
                new PartitionPlanner(
                        partition,
                        summary,
                        requireNonNull(rules.get(partition)),
                        Optional.ofNullable(boundaries.get(partition)),
                        evidence)
                    .verdict()));
    Map<Long, Long> lastOldRows = new HashMap<>();
    boundaries.forEach(
        (partition, boundary) -> lastOldRows.put(partition, boundary.latestBefore()));
    return new Plan(verdicts, evidence.since(), lastOldRows);
  }

  /**
   * A time at which the database was down: the earlier of --recovered-at and VoltDB's own start.
   */
  private OptionalLong statedRecovery() {
    return LongStream.concat(
            evidence.recoveredAt().stream(),
            evidence.live().stream().mapToLong(LivePositions::startedAt))
        .min();
  }

  private Optional<Time> lastRecovery(Collection<RewindRule> rules) {
    OptionalLong stated = statedRecovery();
    if (stated.isPresent()) {
      return Optional.of(new Time(stated.getAsLong(), stated.getAsLong()));
    }
    OptionalLong lastRolledBack =
        rules.stream().flatMap(rule -> rule.spans().stream()).mapToLong(Span::upTo).max();
    if (lastRolledBack.isEmpty()) {
      return Optional.empty();
    }
    long before = lastRolledBack.getAsLong();
    long after =
        rules.stream()
            .flatMapToLong(RewindRule::timesAfterRecoveries)
            .filter(time -> time > before)
            .min()
            .orElse(before + 1);
    long oldBelow = RewindRule.oldBelow(before, after);
    return Optional.of(new Time(oldBelow, Math.max(oldBelow, after - RewindRule.OUTAGE)));
  }

  private Map<Long, RecoveryBoundary> boundaries(Optional<Time> recoveredAt) throws IOException {
    Map<Long, RecoveryBoundary> boundaries = new HashMap<>();
    if (recoveredAt.isPresent()) {
      identities.scan(
          (partition, sequence, micros) ->
              boundaries
                  .computeIfAbsent(partition, unused -> new RecoveryBoundary(recoveredAt.get()))
                  .add(sequence, micros));
    }
    return boundaries;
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
