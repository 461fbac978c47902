package io.voltlake.sink.cut;

import static java.util.Objects.requireNonNull;

import io.voltlake.sink.cut.ExportStatistics.Replica;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** An exact position that the lake has not been seen to reach yet. */
final class WaitingCut {
  /** How far VoltDB has come in handing a stream's rows in this cut to its target. */
  enum Handover {
    UNDER_WAY,
    /** The delivering replicas are done. Another might still have rows that they never had. */
    LIKELY,
    CERTAIN
  }

  /** A stream that VoltDB has handed over, and the end of its queue at that moment. */
  record Handed(Handover how, Optional<Predicate<Map<String, Long>>> endOfQueue) {}

  final ExportLayout layout;
  final Exactness.Exact exact;
  final ExportStatistics atBarrier;
  final Instant completeThrough;

  /** No row behind the barrier has an earlier export time. */
  final long barrierMicros;

  final Map<String, Handed> handed = new HashMap<>();

  WaitingCut(
      ExportLayout layout,
      Exactness.Exact exact,
      ExportStatistics atBarrier,
      Instant completeThrough,
      long barrierMicros) {
    this.layout = layout;
    this.exact = exact;
    this.atBarrier = atBarrier;
    this.completeThrough = completeThrough;
    this.barrierMicros = barrierMicros;
  }

  List<String> streams() {
    return exact.positions().keySet().stream().map(Source::stream).distinct().toList();
  }

  List<Source> sources(String stream) {
    return exact.positions().keySet().stream()
        .filter(source -> source.stream().equals(stream))
        .toList();
  }

  long position(Source source) {
    return requireNonNull(exact.positions().get(source));
  }

  /** The streams that are just as they were at an earlier cut. DDL can change rows unseen. */
  Set<String> idleSince(WaitingCut earlier) {
    Set<String> idle = new HashSet<>();
    if (layout.version().equals(earlier.layout.version())
        && atBarrier.databaseStarted() == earlier.atBarrier.databaseStarted()) {
      idle.addAll(streams());
      Stream.concat(
              exact.positions().keySet().stream(), earlier.exact.positions().keySet().stream())
          .filter(
              source ->
                  !Objects.equals(
                      exact.positions().get(source), earlier.exact.positions().get(source)))
          .forEach(moved -> idle.remove(moved.stream()));
    }
    return idle;
  }

  /** Whether VoltDB has since recovered or begun a stream again, so the numbers mean other rows. */
  boolean isUndoneBy(ExportStatistics now) {
    Map<Source, Long> flushed = now.flushed();
    return now.databaseStarted() != atBarrier.databaseStarted()
        || exact.positions().entrySet().stream()
            .anyMatch(ours -> flushed.getOrDefault(ours.getKey(), -1L) < ours.getValue());
  }

  Handover handover(String stream, Map<Source, List<Replica>> now) {
    Handover least = Handover.CERTAIN;
    for (Source source : sources(stream)) {
      List<Replica> replicas = now.getOrDefault(source, List.of());
      Predicate<Replica> done = replica -> replica.acknowledged() >= position(source);
      if (!replicas.stream().allMatch(done.and(replica -> !replica.blocked()))) {
        if (replicas.stream().noneMatch(done.and(Replica::active))) {
          return Handover.UNDER_WAY;
        }
        least = Handover.LIKELY;
      }
    }
    return least;
  }
}
