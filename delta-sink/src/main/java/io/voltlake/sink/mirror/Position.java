package io.voltlake.sink.mirror;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * A place in a stream.
 *
 * @param last each partition's last sequence number
 * @param life when the database last started, in microseconds, or 0 if that is not known. Numbers
 *     of different lives cannot be compared
 * @param through if this is a published cut, the time in microseconds through which it is complete;
 *     otherwise 0
 */
public record Position(Map<Long, Long> last, long life, long through) {
  static final Position START = new Position(Map.of(), 0, 0);

  public Position {
    last = Collections.unmodifiableMap(new TreeMap<>(last));
  }

  long of(long partition) {
    return last.getOrDefault(partition, 0L);
  }

  /** Whether the table here is a state that the database was in. */
  boolean whole() {
    return through != 0;
  }

  boolean includes(Position other) {
    return other.last.entrySet().stream().allMatch(each -> of(each.getKey()) >= each.getValue());
  }

  /**
   * This position, less the partitions and the numbers that the database does not have. A cut that
   * loses numbers is from before the table was created again, and is no longer whole.
   */
  Position within(Position database) {
    Map<Long, Long> kept = new HashMap<>(last);
    kept.keySet().retainAll(database.last.keySet());
    boolean fits = database.includes(new Position(kept, life, 0));
    kept.replaceAll((partition, sequence) -> Math.min(sequence, database.of(partition)));
    return new Position(kept, life, fits ? through : 0);
  }

  /** The earliest position that includes both. */
  Position orLater(Position other) {
    if (includes(other) || other.includes(this)) {
      return includes(other) ? this : other;
    }
    Map<Long, Long> later = new HashMap<>(last);
    other.last.forEach((partition, sequence) -> later.merge(partition, sequence, Math::max));
    return new Position(later, life, 0);
  }
}
