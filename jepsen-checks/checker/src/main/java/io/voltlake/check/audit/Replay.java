package io.voltlake.check.audit;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Replays the changes to one key in constant memory. They must come in order of identity. */
final class Replay {
  private final Rewinds rewinds;
  private final long[] operations = new long[Change.MIGRATE + 1];
  private @Nullable Change lastElsewhere;
  private @Nullable Change lastHere;
  private @Nullable Identity previous;
  private boolean repeated;

  Replay(Rewinds rewinds) {
    this.rewinds = rewinds;
  }

  void apply(Change change) {
    Identity identity = change.identity();
    if (identity.equals(previous) && !identity.equals(Identity.NONE)) {
      repeated = true;
      return;
    }
    previous = identity;
    if (change.operation() > 0 && change.operation() < operations.length) {
      operations[change.operation()]++;
    }
    if (lastHere != null && lastHere.identity().partition() != identity.partition()) {
      lastElsewhere = later(lastHere, lastElsewhere);
      lastHere = null;
    }
    lastHere = later(change, lastHere);
  }

  /** The change that decides what the row now is. */
  Optional<Change> last() {
    return Optional.ofNullable(lastHere).map(change -> later(change, lastElsewhere));
  }

  long count(int operation) {
    return operations[operation];
  }

  /** Whether one and the same change is stored twice. */
  boolean repeated() {
    return repeated;
  }

  /** Whether the key was inserted while a row already had it. */
  boolean insertedTwice() {
    long rekeyed = Math.max(0, count(Change.BEFORE_UPDATE) - count(Change.AFTER_UPDATE));
    return count(Change.INSERT) - count(Change.DELETE) - count(Change.MIGRATE) - rekeyed > 1;
  }

  private Change later(Change change, @Nullable Change other) {
    return other == null || rewinds.isAfter(change.identity(), other.identity()) ? change : other;
  }
}
