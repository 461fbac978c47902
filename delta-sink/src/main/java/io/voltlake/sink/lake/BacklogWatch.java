package io.voltlake.sink.lake;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Schema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;

/**
 * Notices when VoltDB cuts blocks faster than we commit them. It sends one block of a partition at
 * a time and never merges them, so its backlog then grows at any load.
 *
 * <p>The advice names {@code flushinterval minimum}, because the timer cuts at most one block in
 * each such tick. The export interval cannot be seen from here: with multi-partition transactions
 * queued, VoltDB cuts a block at every tick however long that interval is.
 */
final class BacklogWatch {
  private static final int SAMPLES = 20;
  private static final double NEAR = 0.8;

  /** A larger block was probably cut because it was full, and a longer interval would not help. */
  private static final long SMALL_BLOCK_BYTES = 1 << 20;

  /** When a block's first row was exported, and when we answered the block, in microseconds. */
  private record Times(long exported, long answered) {}

  /** Two blocks that followed each other in one partition, in microseconds. */
  private record Sample(long betweenExports, long betweenAnswers, long commit) {}

  private final LongSupplier nanoTime;
  private final Map<Long, Times> lastByPartition = new HashMap<>();
  private final List<Sample> samples = new ArrayList<>();

  BacklogWatch() {
    this(System::nanoTime);
  }

  BacklogWatch(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /** Notes an answered block of the direct route, and now and then gives advice. */
  Optional<String> answered(Block block, Duration took) {
    Times now =
        new Times(block.column(Schema.EXPORT_TIMESTAMP).getLong(0), nanoTime.getAsLong() / 1000);
    Times last = lastByPartition.put(block.column(Schema.PARTITION_ID).getLong(0), now);
    if (last == null
        || now.exported() <= last.exported()
        || block.sizeInBytes() > SMALL_BLOCK_BYTES) {
      return Optional.empty();
    }
    samples.add(
        new Sample(
            now.exported() - last.exported(),
            now.answered() - last.answered(),
            took.toNanos() / 1000));
    if (samples.size() < SAMPLES) {
      return Optional.empty();
    }
    Optional<String> advice = advice();
    samples.clear();
    return advice;
  }

  private Optional<String> advice() {
    long spacing = medianMillis(Sample::betweenExports);
    long commit = medianMillis(Sample::commit);
    // Transactions that were queued together have close export times even if their blocks come a
    // second apart. If we are idle for most of the time between two blocks, there is no backlog.
    if (commit < NEAR * spacing || 2 * commit < medianMillis(Sample::betweenAnswers)) {
      return Optional.empty();
    }
    long wanted = (3 * commit / 250 + 1) * 250;
    return Optional.of(
        "VoltDB cuts a block every %d ms and each takes %d ms to commit, so its export backlog will grow at any load. Raise its least flush interval to <flushinterval minimum=\"%d\"> or more. Keep the export interval as it is, unless it is below that minimum"
            .formatted(spacing, commit, wanted));
  }

  private long medianMillis(ToLongFunction<Sample> micros) {
    return samples.stream().mapToLong(micros).sorted().toArray()[samples.size() / 2] / 1000;
  }
}
