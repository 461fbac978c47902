package io.voltlake.sink.cut;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.voltlake.sink.cut.ExportStatistics.Replica;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/**
 * Decides whether VoltDB's counts are one position in its serial order.
 *
 * <pre>
 * read      barrier     read      fence     read
 * before    (flushes)   after     (waits)   confirmation
 * </pre>
 *
 * <p>The barrier is a transaction across all partitions that flushes every buffer, and the counts
 * include flushed rows only. So {@code after} is the barrier's position, unless something else
 * flushed later rows before it was read. Three things can:
 *
 * <ul>
 *   <li>The timer, once a block's first transaction is older than the flush interval. Transactions
 *       behind the barrier were stamped after {@code before} was read, so the timer is ruled out if
 *       all clocks in the three readings lie within one interval. That covers skew between nodes.
 *   <li>A full block. It is ruled out if the rows counted since {@code before}, with the one that
 *       would not have fitted, are smaller than a block.
 *   <li>Someone else's barrier, such as a snapshot. Its position is as good as ours, but only once
 *       it has run on every partition. It has by the time our fence returns, so if the counts have
 *       not moved by then, they were not a mixture of two barriers.
 * </ul>
 *
 * <p>A source whose count is the same before and after needs neither of the first two arguments,
 * since the barrier's position lies between the two.
 *
 * <p>A failover, a rejoin or a recovery would void all three. So the same replicas must give every
 * reading, every partition must be there, and its replicas must agree.
 */
public final class Exactness {
  /** Less than the 2 MB at which VoltDB's block is full. */
  static final long BLOCK_BYTES = 2_000_000;

  /** VoltDB's clocks tell whole milliseconds. */
  private static final long ROUNDING_MICROS = 2000;

  /** The outcome of {@link #judge}. */
  public sealed interface Verdict {}

  /**
   * The counts are exact, provided that no source in {@code mayHaveFilledBlock} did.
   *
   * @param mayHaveFilledBlock the sources whose new rows could have filled a block if they were as
   *     wide as declared, each with its count before the barrier. Their real size decides
   */
  public record Exact(SortedMap<Source, Long> positions, Map<Source, Long> mayHaveFilledBlock)
      implements Verdict {}

  /** The counts may be right, but nothing proves it. */
  public record Unproved(String reason) implements Verdict {}

  private record Copy(Source source, long host) {}

  private Exactness() {}

  public static Verdict judge(
      ExportLayout layout,
      ExportStatistics before,
      ExportStatistics after,
      ExportStatistics confirmation) {
    Optional<String> problem =
        clusterChanged(before, after)
            .or(() -> clusterChanged(after, confirmation))
            .or(() -> partitionAbsent(layout, after))
            .or(() -> replicasDisagree(after))
            .or(() -> timerMayHaveFired(layout, before, after, confirmation))
            .or(() -> flushedAgain(after, confirmation));
    if (problem.isPresent()) {
      return new Unproved(problem.get());
    }
    Map<Source, Long> mayHaveFilledBlock = new TreeMap<>();
    SortedMap<Source, Long> positions = after.flushed();
    before
        .flushed()
        .forEach(
            (source, count) -> {
              long rows = requireNonNull(positions.get(source)) - count;
              if (rows > 0 && rows + 1 >= BLOCK_BYTES / layout.maxRowBytes(source.stream())) {
                mayHaveFilledBlock.put(source, count);
              }
            });
    return new Exact(positions, mayHaveFilledBlock);
  }

  private static Optional<String> clusterChanged(ExportStatistics earlier, ExportStatistics later) {
    Map<Copy, Replica> then = copies(earlier);
    Map<Copy, Replica> now = copies(later);
    if (earlier.databaseStarted() != later.databaseStarted()
        || !then.keySet().equals(now.keySet())) {
      return Optional.of("VoltDB's nodes or streams changed during the barrier");
    }
    for (Map.Entry<Copy, Replica> copy : now.entrySet()) {
      Replica old = requireNonNull(then.get(copy.getKey()));
      if (copy.getValue().flushed() < old.flushed()) {
        return Optional.of("the count of " + old.source() + " fell during the barrier");
      } else if (copy.getValue().clock() < old.clock()) {
        return Optional.of("the clock of VoltDB's host " + old.host() + " went back");
      }
    }
    return Optional.empty();
  }

  private static Optional<String> partitionAbsent(ExportLayout layout, ExportStatistics reading) {
    return reading.flushed().keySet().stream()
        .collect(groupingBy(Source::stream, TreeMap::new, counting()))
        .entrySet()
        .stream()
        .filter(stream -> stream.getValue() != layout.partitions())
        .findFirst()
        .map(
            stream ->
                "VoltDB reports %s of the %s partitions of %s"
                    .formatted(stream.getValue(), layout.partitions(), stream.getKey()));
  }

  /** A node that is rejoining has not run the barrier yet. */
  private static Optional<String> replicasDisagree(ExportStatistics reading) {
    return reading.bySource().values().stream()
        .filter(replicas -> replicas.stream().map(Replica::flushed).distinct().count() > 1)
        .findFirst()
        .map(replicas -> "the replicas of " + replicas.get(0).source() + " disagree on its count");
  }

  private static Optional<String> timerMayHaveFired(
      ExportLayout layout,
      ExportStatistics before,
      ExportStatistics after,
      ExportStatistics confirmation) {
    if (before.flushed().equals(after.flushed())) {
      return Optional.empty();
    }
    // A node reads its clock before its counts, so only the next reading bounds when `after` was.
    long window = confirmation.clocks().getMax() - before.clocks().getMin();
    if (window + ROUNDING_MICROS < TimeUnit.MICROSECONDS.convert(layout.flushInterval())) {
      return Optional.empty();
    }
    return Optional.of(
        ("the barrier took %s ms by VoltDB's clocks, which is not within its export flush interval"
                + " of %s ms. Raise <flushinterval><export interval>, and check that the nodes'"
                + " clocks agree")
            .formatted(window / 1000, layout.flushInterval().toMillis()));
  }

  private static Optional<String> flushedAgain(
      ExportStatistics after, ExportStatistics confirmation) {
    Map<Source, Long> counts = after.flushed();
    List<Replica> moved =
        confirmation.replicas().stream()
            .filter(replica -> replica.flushed() != requireNonNull(counts.get(replica.source())))
            .toList();
    return moved.stream()
        .findFirst()
        .map(replica -> replica.source() + " was flushed again right after the barrier");
  }

  private static Map<Copy, Replica> copies(ExportStatistics reading) {
    return reading.replicas().stream()
        .collect(
            toMap(
                replica -> new Copy(replica.source(), replica.host()),
                replica -> replica,
                (one, other) -> one));
  }
}
