package io.voltlake.sink.lake;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Schema;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Notices when commits are too slow for VoltDB's flush interval. VoltDB cuts a block per interval
 * and sends one at a time, so if an answer takes as long, its backlog grows at any load.
 */
final class BacklogWatch {
  private static final int SAMPLES = 20;
  private static final double NEAR = 0.8;

  /** A larger block was probably cut because it was full, and a longer interval would not help. */
  private static final long SMALL_BLOCK_BYTES = 1 << 20;

  private final Map<Long, Long> lastBlockStart = new HashMap<>();
  private final long[] spacingMicros = new long[SAMPLES];
  private final long[] answerMicros = new long[SAMPLES];
  private int samples;

  /** Notes an answered block of the direct route, and now and then gives advice. */
  Optional<String> answered(Block block, Duration took) {
    long start = block.column(Schema.EXPORT_TIMESTAMP).getLong(0);
    Long previous = lastBlockStart.put(block.column(Schema.PARTITION_ID).getLong(0), start);
    if (previous == null || start <= previous || block.sizeInBytes() > SMALL_BLOCK_BYTES) {
      return Optional.empty();
    }
    spacingMicros[samples] = start - previous;
    answerMicros[samples++] = took.toNanos() / 1000;
    if (samples < SAMPLES) {
      return Optional.empty();
    }
    samples = 0;
    long spacing = median(spacingMicros) / 1000;
    long answer = median(answerMicros) / 1000;
    if (answer < NEAR * spacing) {
      return Optional.empty();
    }
    return Optional.of(
        "VoltDB cuts a block every %d ms and each takes %d ms to commit, so its export backlog will grow at any load. Raise its flush interval: <flushinterval><export interval=\"%d\"/></flushinterval>"
            .formatted(spacing, answer, (3 * answer / 250 + 1) * 250));
  }

  private static long median(long[] values) {
    Arrays.sort(values);
    return values[values.length / 2];
  }
}
