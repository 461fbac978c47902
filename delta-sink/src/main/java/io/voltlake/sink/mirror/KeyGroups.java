package io.voltlake.sink.mirror;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Steps through sorted rows one key at a time, and keeps only each partition's last change. */
final class KeyGroups {
  private final Sorter.Cursor rows;
  private final List<KeyedRow> changes = new ArrayList<>();
  private @Nullable KeyedRow ahead;
  private @Nullable KeyedRow first;
  private @Nullable KeyedRow mirrored;
  private @Nullable KeyedRow paged;

  KeyGroups(Sorter.Cursor rows) throws IOException {
    this.rows = rows;
    readAhead();
  }

  private void readAhead() throws IOException {
    byte[] next = rows.next();
    ahead = next == null ? null : new KeyedRow(next);
  }

  boolean advance() throws IOException {
    first = ahead;
    mirrored = null;
    paged = null;
    changes.clear();
    for (KeyedRow row = ahead; row != null && row.hasKeyOf(any()); row = ahead) {
      if (row.isFrom(KeyedRow.Origin.MIRROR)) {
        mirrored = row;
      } else if (row.isFrom(KeyedRow.Origin.PAGE)) {
        paged = row;
      } else if (!changes.isEmpty()
          && changes.get(changes.size() - 1).partition() == row.partition()) {
        changes.set(changes.size() - 1, row);
      } else {
        changes.add(row);
      }
      readAhead();
    }
    return first != null;
  }

  /** Some row with the current key. */
  KeyedRow any() {
    return requireNonNull(first);
  }

  @Nullable KeyedRow mirrored() {
    return mirrored;
  }

  @Nullable KeyedRow paged() {
    return paged;
  }

  /** The last change of each partition that changed the key. */
  List<KeyedRow> changes() {
    return changes;
  }

  /**
   * The row that the changes leave, or null if they delete it. A key that moves is deleted in one
   * partition and inserted in another, so a row in any partition outweighs a delete in the others.
   */
  @Nullable KeyedRow afterChanges() {
    KeyedRow newest = null;
    for (KeyedRow change : changes) {
      if (!change.isDeleted()
          && (newest == null || change.exportMicros() > newest.exportMicros())) {
        newest = change;
      }
    }
    return newest;
  }

  /**
   * Whether the changes are only the late end of the key's stay in other partitions, which can
   * happen when partitions are followed one by one.
   *
   * <pre>
   * partition 1   insert k   delete k                arrives second, and must not remove k
   * partition 2                         insert k     arrives first, and is stored
   * </pre>
   */
  boolean areOlderThan(KeyIndex.Search stored) throws IOException {
    if (stored.partition() == KeyedRow.NO_PARTITION) {
      return false;
    }
    for (KeyedRow change : changes) {
      if (change.partition() == stored.partition()
          || (!change.isDeleted() && change.exportMicros() >= stored.exportMicros())) {
        return false;
      }
    }
    return true;
  }
}
