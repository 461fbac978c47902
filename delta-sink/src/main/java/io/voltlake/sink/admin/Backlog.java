package io.voltlake.sink.admin;

import io.voltlake.sink.cut.ExportStatistics;
import io.voltlake.sink.cut.ExportStatistics.Replica;
import io.voltlake.sink.cut.Source;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * The rows of one stream that wait inside VoltDB.
 *
 * @param age about how long ago the oldest of them was exported
 */
record Backlog(long rows, Duration age) {
  private Backlog plus(Backlog other) {
    return new Backlog(rows + other.rows, age.compareTo(other.age) > 0 ? age : other.age);
  }

  /**
   * Works out backlogs from one reading after another. VoltDB does not tell the age of its oldest
   * waiting row. That row is younger than the last one acknowledged, and it was not there the last
   * time that the queue was seen empty, so the later of those two times is used.
   */
  static final class Tracker {
    private Map<Source, Long> lastEmpty = Map.of();

    Map<String, Backlog> update(ExportStatistics statistics) {
      Map<String, Backlog> streams = new TreeMap<>();
      Map<Source, Long> seenEmpty = new HashMap<>();
      statistics
          .bySource()
          .forEach(
              (source, replicas) -> {
                Replica sender =
                    replicas.stream()
                        .max(Comparator.comparing(Replica::active).thenComparing(Replica::pending))
                        .orElseThrow();
                long unknown =
                    sender.lastAcknowledgedAt() > 0
                        ? sender.lastAcknowledgedAt()
                        : sender.lastFlushedAt() > 0 ? sender.lastFlushedAt() : sender.clock();
                long empty =
                    sender.pending() == 0
                        ? sender.clock()
                        : lastEmpty.getOrDefault(source, unknown);
                seenEmpty.put(source, empty);
                long micros = sender.clock() - Math.max(empty, sender.lastAcknowledgedAt());
                Duration age = Duration.of(Math.max(0, micros), ChronoUnit.MICROS);
                streams.merge(source.stream(), new Backlog(sender.pending(), age), Backlog::plus);
              });
      lastEmpty = seenEmpty;
      return streams;
    }
  }
}
