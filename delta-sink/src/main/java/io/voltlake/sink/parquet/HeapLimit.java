package io.voltlake.sink.parquet;

import io.voltlake.sink.commit.Refusal;

/** How much of the heap one open file may take. The rest is for ingest and other files. */
final class HeapLimit {
  private static final int SHARE = 3;
  private static final long STEP = 256 << 20;

  private HeapLimit() {}

  static boolean allows(long bytes) {
    return bytes <= Runtime.getRuntime().maxMemory() / SHARE;
  }

  /** Names a file that needs this many bytes, and a heap that has room for them. */
  static Refusal refusal(String uri, String cause, long bytes) {
    // A tenth is added because the collector keeps part of -Xmx for itself.
    long heap = (bytes * SHARE * 11 / 10 / STEP + 1) * STEP;
    return Refusal.incompatible(
        "%s: %s, which needs a larger heap. Run with JAVA_OPTS=-Xmx%dm."
            .formatted(uri, cause, heap >> 20));
  }
}
