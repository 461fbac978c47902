package io.voltlake.check.history;

import java.util.Arrays;

/** Longs that start as 0. It grows in chunks and stores no chunk of zeros, to spare the heap. */
final class LongColumn {
  private static final int CHUNK_BITS = 15;
  private static final int OFFSET_MASK = (1 << CHUNK_BITS) - 1;
  private static final long[] EMPTY = {};

  private long[][] chunks = {};

  long get(int index) {
    int chunk = index >>> CHUNK_BITS;
    int offset = index & OFFSET_MASK;
    return chunk < chunks.length && offset < chunks[chunk].length ? chunks[chunk][offset] : 0;
  }

  void set(int index, long value) {
    if (value == 0 && get(index) == 0) {
      return;
    }
    int chunk = index >>> CHUNK_BITS;
    int offset = index & OFFSET_MASK;
    if (chunk >= chunks.length) {
      int known = chunks.length;
      chunks = Arrays.copyOf(chunks, chunk + 1);
      Arrays.fill(chunks, known, chunks.length, EMPTY);
    }
    if (offset >= chunks[chunk].length) {
      chunks[chunk] = Arrays.copyOf(chunks[chunk], Math.max(4, Integer.highestOneBit(offset) * 2));
    }
    chunks[chunk][offset] = value;
  }

  void swap(int left, int right) {
    long value = get(left);
    set(left, get(right));
    set(right, value);
  }
}
