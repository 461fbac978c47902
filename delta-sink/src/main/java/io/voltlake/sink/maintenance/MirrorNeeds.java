package io.voltlake.sink.maintenance;

import io.voltlake.sink.commit.Ledger;
import io.voltlake.sink.commit.MirrorSlots;
import io.voltlake.sink.commit.TableState;
import java.util.Map;
import java.util.Optional;

/** Tells, from a mirror's slots, which rows of its stream it has applied and so needs no more. */
final class MirrorNeeds {
  private MirrorNeeds() {}

  /**
   * Empty while the mirror may go back to rows that it has passed: it does not exist yet, is being
   * synced, or has not dealt with a rewind.
   */
  static Optional<Expiry.Applied> of(Optional<TableState> mirror, Ledger stream) {
    Map<String, Long> slots = mirror.map(TableState::slots).orElse(Map.of());
    Map<Long, Long> position = MirrorSlots.position(slots);
    long life = slots.getOrDefault(MirrorSlots.LIFE, 0L);
    if (mirror.isEmpty()
        || MirrorSlots.openSync(slots) != 0
        || slots.getOrDefault(MirrorSlots.REWINDS, 0L) != stream.rewindsUpTo(position)) {
      return Optional.empty();
    }
    // A sync has replaced whatever was exported before the database last started.
    return Optional.of(
        (partition, sequence, micros) ->
            micros < life || sequence <= position.getOrDefault(partition, 0L));
  }
}
