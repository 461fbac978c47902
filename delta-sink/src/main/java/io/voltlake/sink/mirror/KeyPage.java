package io.voltlake.sink.mirror;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A few hundred neighbouring keys of a {@link KeyIndex}. A round of random changes reads nearly
 * every page, so the bytes with which all its keys start are left out.
 *
 * <pre>
 * rows | length of the shared start | where each entry starts, and the last ends | entries
 * an entry: partition | the rest of the key
 * </pre>
 */
@SuppressWarnings("ByteBufferBackingArray") // The array's offset is added wherever it is used.
final class KeyPage {
  private static final int STARTS_AT = 2 * Integer.BYTES;

  static final KeyPage EMPTY = new KeyPage(new byte[0], ByteBuffer.allocate(STARTS_AT));

  private final byte[] firstKey;
  private final ByteBuffer bytes;
  private final int rows;
  private final int shared;

  KeyPage(byte[] firstKey, ByteBuffer bytes) {
    this.firstKey = firstKey;
    this.bytes = bytes;
    this.rows = bytes.getInt(0);
    this.shared = bytes.getInt(Integer.BYTES);
  }

  int rows() {
    return rows;
  }

  /** The key's place in the page, or -1. */
  int find(byte[] key) {
    if (key.length < shared || !Arrays.equals(key, 0, shared, firstKey, 0, shared)) {
      return -1;
    }
    for (int low = 0, high = rows - 1; low <= high; ) {
      int middle = (low + high) >>> 1;
      int order =
          Arrays.compareUnsigned(
              bytes.array(),
              bytes.arrayOffset() + start(middle) + Short.BYTES,
              bytes.arrayOffset() + start(middle + 1),
              key,
              shared,
              key.length);
      if (order == 0) {
        return middle;
      } else if (order < 0) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return -1;
  }

  byte[] key(int place) {
    int from = start(place) + Short.BYTES;
    byte[] key = Arrays.copyOf(firstKey, shared + start(place + 1) - from);
    bytes.get(from, key, shared, key.length - shared);
    return key;
  }

  short partition(int place) {
    return bytes.getShort(start(place));
  }

  private int start(int place) {
    return bytes.getInt(STARTS_AT + place * Integer.BYTES);
  }

  /** Collects the rows of one page after another. */
  static final class Builder {
    private static final int MOST_ROWS = 512;
    private static final int USUAL_BYTES = 6 << 10;

    /** Long keys make a larger page, since the heap keeps a key of each. */
    private static final int LEAST_ROWS = 64;

    private static final int MOST_BYTES = 1 << 20;

    private final List<byte[]> keys = new ArrayList<>();
    private final short[] partitions = new short[MOST_ROWS];
    private final long[] times = new long[MOST_ROWS];
    private int keyBytes;

    void add(byte[] key, short partition, long exportMicros) {
      partitions[rows()] = partition;
      times[rows()] = exportMicros;
      keys.add(key);
      keyBytes += key.length;
    }

    int rows() {
      return keys.size();
    }

    boolean isFull() {
      return rows() == MOST_ROWS || keyBytes >= (rows() < LEAST_ROWS ? MOST_BYTES : USUAL_BYTES);
    }

    /** The page. Sorted keys all share whatever the first shares with the last. */
    byte[] keys(boolean sorted) {
      int shared = sorted ? Math.max(0, Arrays.mismatch(keys.get(0), keys.get(rows() - 1))) : 0;
      int entriesAt = STARTS_AT + (rows() + 1) * Integer.BYTES;
      ByteBuffer page = ByteBuffer.allocate(entriesAt + keyBytes + rows() * (Short.BYTES - shared));
      page.putInt(rows()).putInt(shared).putInt(entriesAt).position(entriesAt);
      for (int place = 0; place < rows(); place++) {
        byte[] key = keys.get(place);
        page.putShort(partitions[place]).put(key, shared, key.length - shared);
        page.putInt(STARTS_AT + (place + 1) * Integer.BYTES, page.position());
      }
      return page.array();
    }

    /** The rows' export times, end to end. */
    byte[] times() {
      ByteBuffer out = ByteBuffer.allocate(rows() * Long.BYTES);
      out.asLongBuffer().put(times, 0, rows());
      return out.array();
    }

    void clear() {
      keys.clear();
      keyBytes = 0;
    }
  }
}
