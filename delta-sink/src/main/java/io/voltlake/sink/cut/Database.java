package io.voltlake.sink.cut;

import java.io.IOException;

/** What cuts ask of VoltDB. */
public interface Database {
  /** The catalog as it is now. */
  ExportLayout layout() throws IOException;

  ExportStatistics statistics() throws IOException;

  /** Runs a transaction across all partitions that flushes every export buffer. */
  void barrier() throws IOException;

  /** Runs a transaction across all partitions that does nothing, so earlier ones have ended. */
  void fence() throws IOException;
}
