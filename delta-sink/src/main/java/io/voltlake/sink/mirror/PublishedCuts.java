package io.voltlake.sink.mirror;

import io.voltlake.sink.cut.Cut;
import io.voltlake.sink.cut.table.CutTable;
import io.voltlake.sink.lake.Lake;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The last few published cuts, for all the mirrors of a process. Safe for many threads. */
final class PublishedCuts implements CutFeed {
  private static final int KEPT = 16;
  private static final Duration LEAST_PAUSE = Duration.ofMillis(100);

  private final Lake lake;
  private final Optional<Supplier<Optional<Cut>>> own;
  private final Duration pause;
  private final TreeMap<Long, Cut> kept = new TreeMap<>();
  private final Map<String, List<Goal>> byStream = new HashMap<>();
  private Instant nextRead = Instant.MIN;

  /**
   * @param lake where the cuts table is; a guest, unless this process publishes the cuts
   * @param own if it does, its newest cut. Otherwise the table is read a few times in each interval
   */
  PublishedCuts(Lake lake, Optional<Supplier<Optional<Cut>>> own, Duration cutInterval) {
    this.lake = lake;
    this.own = own;
    this.pause = Collections.max(List.of(LEAST_PAUSE, cutInterval.dividedBy(5)));
  }

  @Override
  public synchronized List<Goal> recent(String stream) throws IOException {
    Optional<Cut> newest = Optional.empty();
    if (own.isPresent()) {
      newest = own.get().get();
    } else if (Instant.now().isAfter(nextRead)) {
      newest = table().newest();
      nextRead = Instant.now().plus(pause);
    }
    if (newest.isPresent() && kept.put(newest.get().number(), newest.get()) == null) {
      byStream.clear();
      if (kept.size() > KEPT) {
        kept.pollFirstEntry();
      }
    }
    return byStream.computeIfAbsent(
        stream,
        name ->
            kept.values().stream()
                .filter(cut -> !cut.of(name).isEmpty())
                .map(cut -> goalIn(cut, name))
                .toList());
  }

  private static Goal goalIn(Cut cut, String stream) {
    Map<Long, Long> last = new HashMap<>();
    cut.of(stream).forEach(position -> last.put(position.partition(), position.lastSequence()));
    return new Goal(
        cut.number(),
        new Position(last, micros(cut.databaseStarted()), micros(cut.completeThrough())));
  }

  private static long micros(Instant time) {
    return time.toEpochMilli() * 1000;
  }

  @Override
  public void reached(String stream, long number, long version) throws IOException {
    Cut cut;
    synchronized (this) {
      cut = kept.get(number);
    }
    if (cut != null) {
      table().recordMirrorVersion(cut, stream, version);
    }
  }

  private CutTable table() throws IOException {
    return new CutTable(lake.table(CutTable.NAME));
  }
}
