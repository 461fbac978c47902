package io.voltlake.sink.maintenance;

import java.util.concurrent.Semaphore;

/**
 * Bounds the heap of small merges that run side by side. Such a merge mostly waits for the store,
 * one input after another, so many may fetch at once. Only a few may decode and encode, since a
 * file can unpack to many times its size.
 */
final class MergeBudget {
  /** A part of the budget, which closing gives back. */
  record Share(Semaphore of, int permits) implements AutoCloseable {
    @Override
    public void close() {
      of.release(permits);
    }
  }

  /** Never waits. For callers that bound their merges in another way. */
  static final MergeBudget UNLIMITED = new MergeBudget(Integer.MAX_VALUE, Integer.MAX_VALUE);

  private static final long HEAP_PER_ENCODER = 60 << 20;

  /** A merge counts as one more encoder for each of these that it has. */
  private static final long BYTES_PER_ENCODER = 2 << 20;

  private static final int COLUMNS_PER_ENCODER = 200;

  private final int kilobytes;
  private final int encoders;
  private final Semaphore fetching;
  private final Semaphore encoding;

  private MergeBudget(int kilobytes, int encoders) {
    this.kilobytes = kilobytes;
    this.encoders = encoders;
    this.fetching = new Semaphore(kilobytes, true);
    this.encoding = new Semaphore(encoders, true);
  }

  /** Allows fetched files an eighth of a heap of this size, and the default heap four encoders. */
  static MergeBudget ofHeap(long bytes) {
    return new MergeBudget(
        (int) Math.min(Integer.MAX_VALUE, bytes / 8 / 1024),
        (int) Math.max(1, Math.min(Integer.MAX_VALUE, bytes / HEAP_PER_ENCODER)));
  }

  /** Waits for room to hold this many bytes of files. */
  Share toFetch(long bytes) {
    return take(fetching, Math.min(kilobytes, bytes >> 10));
  }

  /** Waits for room to copy fetched files. A large or wide merge runs alone. */
  Share toEncode(long bytes, int columns) {
    return take(
        encoding,
        Math.min(encoders, 1 + bytes / BYTES_PER_ENCODER + columns / COLUMNS_PER_ENCODER));
  }

  private static Share take(Semaphore from, long permits) {
    from.acquireUninterruptibly((int) permits);
    return new Share(from, (int) permits);
  }
}
