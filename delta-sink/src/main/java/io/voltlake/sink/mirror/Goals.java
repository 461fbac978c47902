package io.voltlake.sink.mirror;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Chooses where a mirror goes next.
 *
 * @param cuts the newest published cuts, oldest first
 * @param cutsOnly whether more will be published, so that the mirror should stop nowhere else
 */
record Goals(List<CutFeed.Goal> cuts, boolean cutsOnly) {
  /**
   * The cut for the round after the one that went to {@code last}, if it is published. Mirrors that
   * share an interval choose the same cuts, the first in each interval by the clock, so that they
   * can be read as of one moment.
   */
  Optional<CutFeed.Goal> forRound(Duration interval, CutFeed.@Nullable Goal last) {
    long micros = Math.max(1, TimeUnit.MICROSECONDS.convert(interval));
    CutFeed.Goal chosen = last;
    for (CutFeed.Goal cut : cuts) {
      if (chosen == null
          || cut.position().through() / micros > chosen.position().through() / micros) {
        chosen = cut;
      }
    }
    return Optional.ofNullable(chosen).filter(cut -> !cut.equals(last));
  }

  /** The cuts that still describe a database which is now at this position. */
  Goals within(Position database) {
    return new Goals(
        cuts.stream()
            .map(cut -> new CutFeed.Goal(cut.id(), cut.position().within(database)))
            .filter(cut -> cut.position().whole())
            .toList(),
        cutsOnly);
  }

  /** A position that includes {@code least}, once the stream's table has the rows up to it. */
  Optional<Position> including(Position least, Position from, StreamView stream) {
    Optional<Position> cut =
        cuts.stream()
            .map(CutFeed.Goal::position)
            .filter(position -> position.life() == least.life() && position.includes(least))
            .reduce((older, newer) -> newer);
    return cut.isPresent() || cutsOnly
        ? cut
        : Optional.of(least).filter(position -> stream.reach(from).includes(position));
  }
}
