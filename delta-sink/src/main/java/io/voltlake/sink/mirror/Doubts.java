package io.voltlake.sink.mirror;

import io.voltlake.sink.commit.TableState;
import java.util.Optional;
import java.util.Set;

/** Decides whether a mirror can still be trusted. */
final class Doubts {
  private Doubts() {}

  /** {@code database} is where VoltDB's export is now, if it can be asked. */
  static Doubt of(
      TableState mirror, Layout wanted, StreamView stream, Optional<Position> database) {
    Doubt recorded = Progress.of(mirror).doubt();
    return recorded != Doubt.NONE ? recorded : found(mirror, wanted, stream, database);
  }

  /** What is wrong now, whatever was recorded before. */
  static Doubt found(
      TableState mirror, Layout wanted, StreamView stream, Optional<Position> database) {
    Progress progress = Progress.of(mirror);
    if (MirrorTable.wasChangedByOthers(mirror)) {
      return Doubt.FOREIGN;
    } else if (progress.isRewoundIn(stream)) {
      return Doubt.RECOVERY;
    }
    Layout layout = Layout.of(mirror.definition());
    if (database.isEmpty()) {
      return wanted.canKeepFilesOf(layout) ? Doubt.NONE : Doubt.COLUMNS;
    }
    Position applied = progress.position();
    Position now = database.get();
    if (progress.publishedSync() == 0) {
      return Doubt.NEW;
    } else if (now.life() != applied.life()) {
      return Doubt.RECOVERY;
    } else if (now.last().size() != progress.get(Progress.PARTITIONS)) {
      return Doubt.RESIZE;
    } else if (now.last().keySet().stream()
        .anyMatch(partition -> now.of(partition) < applied.of(partition))) {
      return Doubt.RECOVERY;
    }
    // A column that is added with a default changes every row, and exports none.
    return wanted.key().equals(layout.key())
            && Set.copyOf(wanted.columns()).equals(Set.copyOf(layout.columns()))
        ? Doubt.NONE
        : Doubt.COLUMNS;
  }

  /** What would be wrong with the changes between two positions, with no database to ask. */
  static Doubt ofApplying(StreamView stream, Position from, Position to) {
    boolean fromStart = from.last().isEmpty();
    if (fromStart && stream.rewindsUpTo(to) != 0) {
      return Doubt.RECOVERY;
    } else if (fromStart && stream.hasSetAsideValues()) {
      // VoltDB converted those values to the column's new type, and exported none of them.
      return Doubt.COLUMNS;
    } else if (stream.hasExpiredAfter(from)) {
      return Doubt.EXPIRED;
    }
    return stream.missing(from, to) > 0 ? Doubt.GAP : Doubt.NONE;
  }
}
