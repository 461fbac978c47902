package io.voltlake.sink.cut;

import java.time.Duration;
import java.util.Map;

/**
 * What a cut needs to know of VoltDB's catalog.
 *
 * @param version changes with the DDL
 * @param flushInterval how old a block's first transaction must be before the timer flushes it
 * @param streams by name. It may also hold tables that export nothing
 */
public record ExportLayout(
    String version, int partitions, Duration flushInterval, Map<String, Stream> streams) {
  /**
   * A stream or an exporting table.
   *
   * @param replicated whether it is a replicated table
   * @param maxRowBytes the most that one row can take in a block
   */
  public record Stream(boolean replicated, long maxRowBytes) {}

  private static final long REPLICATED = 16383;

  public ExportLayout {
    streams = Map.copyOf(streams);
  }

  /** The partition that a source's rows name. A replicated table is counted under partition 0. */
  long rowPartition(Source source) {
    return isReplicated(source.stream()) && source.partition() == 0
        ? REPLICATED
        : source.partition();
  }

  boolean isReplicated(String stream) {
    Stream found = streams.get(stream);
    return found != null && found.replicated();
  }

  /** A stream that the catalog does not describe could have rows as large as a block. */
  long maxRowBytes(String stream) {
    Stream found = streams.get(stream);
    return found == null ? Exactness.BLOCK_BYTES : found.maxRowBytes();
  }
}
