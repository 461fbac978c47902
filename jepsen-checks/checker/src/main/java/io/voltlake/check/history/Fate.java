package io.voltlake.check.history;

import java.util.List;

/**
 * What a change log says became of an exported row. It is the mark of a row in an export read.
 *
 * @param inserted false if the log only changes the row, as when an update gave it this key
 */
public record Fate(State state, boolean inserted) {
  private static final List<State> STATES = List.of(State.values());

  /** Where the row stands after its last change. */
  public enum State {
    /** Still as it was written. Every row read from a history file has this state. */
    UNCHANGED,
    /** Its payload need no longer be the one that was written. */
    UPDATED,
    /** Deleted or given another key, so the database must not have it. */
    REMOVED,
    /** Handed to the lake. The database deletes it in its own time. */
    MIGRATED
  }

  public static Fate of(long mark) {
    return new Fate(STATES.get((int) (mark >>> 1)), (mark & 1) == 0);
  }

  public long mark() {
    return STATES.indexOf(state) * 2L + (inserted ? 0 : 1);
  }
}
