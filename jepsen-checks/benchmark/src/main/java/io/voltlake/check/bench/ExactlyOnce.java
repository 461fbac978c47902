package io.voltlake.check.bench;

import io.voltlake.check.table.TableLocation;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicLong;

/** Checks the table that a case leaves, value by value. */
public final class ExactlyOnce {
  private ExactlyOnce() {}

  /** The table must hold the events from 0 up to {@code events}, and nothing else. */
  public static void require(TableLocation table, long events) {
    require(table, events, 0);
  }

  /** For a yardstick that keeps the repeats that it was sent. */
  public static void require(TableLocation table, long events, long repeats) {
    BitSet seen = new BitSet();
    AtomicLong rows = new AtomicLong();
    table
        .latest()
        .scan(
            Event.COLUMNS,
            row -> {
              long id = row.getLong(0);
              if (id < 0 || id >= events || !new Event(id).matches(row)) {
                throw new WrongTableException(table + " holds a wrong row: " + row.toMap());
              }
              seen.set(Math.toIntExact(id));
              rows.incrementAndGet();
            });
    long found = seen.cardinality();
    if (found != events || rows.get() != events + repeats) {
      throw new WrongTableException(
          "%s lacks %d of %d rows, and repeats %d"
              .formatted(table, events - found, events, rows.get() - found));
    }
  }
}
