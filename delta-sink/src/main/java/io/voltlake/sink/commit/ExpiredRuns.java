package io.voltlake.sink.commit;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Gathers the identities of rows that expire, as runs with no number missing. Neighbours join if
 * they lie in the same run of the table's ledger, so the record grows with gaps and rewinds, and
 * not with time.
 *
 * <pre>
 * ledger    1 ........ 400      451 ................ 900     401 to 450 never came
 * Monday    1 .. 300
 * Tuesday   1 ........ 400      451 .. 600                   a late 420 is still new
 * </pre>
 */
public final class ExpiredRuns {
  private static final int CHUNK_BITS = 16;

  /** Some neighbouring numbers of one run of the ledger. */
  private record Place(long partition, int run, long chunk) {}

  /** One bit a number, since a file may hold any scattering of them. */
  private static final class Chunk {
    final BitSet numbers = new BitSet();
    final LongSummaryStatistics times = new LongSummaryStatistics();
  }

  private final Ledger ledger;
  private final Map<Place, Chunk> chunks = new HashMap<>();

  public ExpiredRuns(Ledger ledger) {
    this.ledger = ledger;
  }

  /** A row outside the ledger was added by another engine, and needs no record. */
  public void add(long partition, long sequence, long micros) {
    int run = indexOf(Run.of(sequence, micros), ledger.runs(partition));
    if (run >= 0) {
      Chunk chunk =
          chunks.computeIfAbsent(
              new Place(partition, run, sequence >> CHUNK_BITS), place -> new Chunk());
      chunk.numbers.set((int) (sequence & ((1 << CHUNK_BITS) - 1)));
      chunk.times.accept(micros);
    }
  }

  /** An earlier record, with the rows gathered here. */
  public Ledger addTo(Ledger expired) {
    Map<Long, List<Run>> runs = new HashMap<>();
    expired.partitions().forEach((partition, old) -> runs.put(partition, new ArrayList<>(old)));
    chunks.forEach(
        (place, chunk) -> {
          long base = place.chunk() << CHUNK_BITS;
          for (int from = chunk.numbers.nextSetBit(0); from >= 0; ) {
            int to = chunk.numbers.nextClearBit(from);
            runs.computeIfAbsent(place.partition(), partition -> new ArrayList<>())
                .add(
                    new Run(
                        base + from, base + to - 1, chunk.times.getMin(), chunk.times.getMax(), 0));
            from = chunk.numbers.nextSetBit(to);
          }
        });
    runs.replaceAll((partition, all) -> join(all, ledger.runs(partition)));
    return new Ledger(runs);
  }

  private static List<Run> join(List<Run> runs, List<Run> frames) {
    List<Run> joined = new ArrayList<>();
    runs.sort(Comparator.comparingLong(Run::first));
    runs.stream()
        .collect(
            Collectors.groupingBy(run -> indexOf(run, frames), TreeMap::new, Collectors.toList()))
        .forEach(
            (frame, group) ->
                joined.addAll(
                    RunMerger.join(
                        group,
                        (lower, higher) -> frame >= 0 && higher.first() - 1 <= lower.last())));
    return joined;
  }

  private static int indexOf(Run run, List<Run> frames) {
    for (int i = 0; i < frames.size(); i++) {
      if (run.isWithin(frames.get(i))) {
        return i;
      }
    }
    return -1;
  }
}
