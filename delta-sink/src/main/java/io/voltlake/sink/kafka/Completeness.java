package io.voltlake.sink.kafka;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.Batch;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Works out up to which export time a topic has nothing more to deliver.
 *
 * <p>Reading to the end proves too little: a row's predecessor may still be on its way to another
 * partition. So time is cut into windows. A window closes once everything has been read that Kafka
 * held a full delay after it opened. Rows older than all that came in the window were there before
 * it, so their predecessors have had that delay to arrive.
 */
final class Completeness {
  private final long delayMillis;
  private long openedAt;
  private long oldestInWindow = Long.MAX_VALUE;
  private @Nullable TopicState goal;
  private boolean settled;

  /** A table with no history needs no window until its first rows come. */
  Completeness(Duration delay, boolean hasHistory, long now) {
    this.settled = !hasHistory;
    this.delayMillis = delay.toMillis();
    this.openedAt = now;
  }

  void surveyed(TopicState topic, long askedAt) {
    if (goal == null && !settled && askedAt - openedAt >= delayMillis) {
      goal = topic;
    }
  }

  /** Whether the window has closed, so that the next batch can report a later time. */
  boolean isDue(Bookmark read) {
    return goal != null && read.reached(goal);
  }

  /** The {@link Batch#completeUpTo} of a batch that holds every row read and not yet committed. */
  long upTo(List<Block> rows, Bookmark read, long now) {
    if (settled && !rows.isEmpty()) {
      settled = false;
      openedAt = now;
    }
    rows.forEach(this::noteOldest);
    if (!isDue(read)) {
      return Batch.INCOMPLETE;
    }
    settled = oldestInWindow == Long.MAX_VALUE;
    long upTo = settled ? Batch.CAUGHT_UP : oldestInWindow - 1;
    goal = null;
    openedAt = now;
    oldestInWindow = Long.MAX_VALUE;
    return upTo;
  }

  private void noteOldest(Block block) {
    ColumnVector times = block.column(Schema.EXPORT_TIMESTAMP);
    for (int row = 0; row < block.rows(); row++) {
      if (!times.isNull(row)) {
        oldestInWindow = Math.min(oldestInWindow, times.getLong(row));
      }
    }
  }
}
