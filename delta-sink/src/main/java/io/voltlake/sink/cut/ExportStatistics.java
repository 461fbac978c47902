package io.voltlake.sink.cut;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * One answer to {@code @Statistics EXPORT}. Times are in microseconds, by VoltDB's clocks.
 *
 * @param databaseStarted when the cluster started, which identifies it until the next recovery
 */
public record ExportStatistics(long databaseStarted, List<Replica> replicas) {
  /**
   * What one node says of one source.
   *
   * @param clock the node's time just before it answered
   * @param flushed the last sequence number that has left the engine's buffer. Later rows may have
   *     committed already
   * @param pending how many flushed rows the target has not acknowledged
   * @param lastFlushedAt the export time of the last flushed row, or 0 if none since the start
   * @param lastAcknowledgedAt the same for the last acknowledged row
   * @param active whether this is the replica that delivers
   * @param blocked whether it has stopped at rows that no running node has
   */
  public record Replica(
      Source source,
      String target,
      long host,
      long clock,
      long flushed,
      long pending,
      long lastFlushedAt,
      long lastAcknowledgedAt,
      boolean active,
      boolean blocked) {
    long acknowledged() {
      return flushed - pending;
    }
  }

  public ExportStatistics {
    replicas = List.copyOf(replicas);
  }

  public SortedMap<Source, List<Replica>> bySource() {
    return replicas.stream().collect(groupingBy(Replica::source, TreeMap::new, toList()));
  }

  /** For each source, the count of the replica that is furthest on. */
  public SortedMap<Source, Long> flushed() {
    SortedMap<Source, Long> flushed = new TreeMap<>();
    replicas.forEach(replica -> flushed.merge(replica.source(), replica.flushed(), Math::max));
    return flushed;
  }

  /** These statistics for some streams only. */
  public ExportStatistics only(Predicate<String> streams) {
    return new ExportStatistics(
        databaseStarted,
        replicas.stream().filter(replica -> streams.test(replica.source().stream())).toList());
  }

  LongSummaryStatistics clocks() {
    return replicas.stream().mapToLong(Replica::clock).summaryStatistics();
  }
}
