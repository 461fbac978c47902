package io.voltlake.sink.mirror;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one of a mirror's files, in the file's order, which is also theirs. A key's place in
 * the index is thus its row. Files never change, so neither does an index; it is only a cache, and
 * can always be built again from the key's columns. The heap holds one key of each {@link KeyPage}.
 */
final class KeyIndex implements Closeable {
  private static final int READ_BUFFER_BYTES = 8 << 10;

  /**
   * Where a page lies in the scratch file. Its rows' export times follow it in a record of their
   * own, since a search seldom needs them.
   */
  private record Extent(long keysAt, long timesAt, long end, int firstRow) {}

  private final ScratchFile scratch = new ScratchFile();
  private final List<byte[]> firstKeys = new ArrayList<>();
  private final List<Extent> extents = new ArrayList<>();
  private KeyPage.@Nullable Builder unwritten;
  private byte[] lastKey = new byte[0];
  private int rows;
  private boolean sorted = true;

  KeyIndex() throws IOException {}

  void add(KeyedRow row) throws IOException {
    sorted &= row.compareKey(lastKey) > 0;
    lastKey = row.key();
    if (unwritten == null) {
      unwritten = new KeyPage.Builder();
    }
    if (unwritten.rows() == 0) {
      firstKeys.add(lastKey);
    }
    unwritten.add(lastKey, row.partition(), row.exportMicros());
    rows++;
    if (unwritten.isFull()) {
      write(unwritten);
    }
  }

  private void write(KeyPage.Builder page) throws IOException {
    long keysAt = scratch.size();
    scratch.append(page.keys(sorted));
    long timesAt = scratch.size();
    scratch.append(page.times());
    extents.add(new Extent(keysAt, timesAt, scratch.size(), rows - page.rows()));
    page.clear();
  }

  void finish() throws IOException {
    if (unwritten != null && unwritten.rows() > 0) {
      write(unwritten);
    }
    unwritten = null;
    scratch.flush();
  }

  /** False for a file that another engine wrote in its own order, which cannot be searched. */
  boolean isSorted() {
    return sorted && rows > 0;
  }

  int rows() {
    return rows;
  }

  byte[] firstKey() {
    return firstKeys.get(0);
  }

  byte[] lastKey() {
    return lastKey;
  }

  /** Visits the keys of some rows, in order. */
  void forEach(BitSet wanted, RowCodec.RowConsumer consumer) throws IOException {
    ScratchFile.Reader reader = scratch.reader(READ_BUFFER_BYTES);
    int row = wanted.nextSetBit(0);
    for (int number = 0; row >= 0; number++) {
      if (number + 1 == extents.size() || row < extents.get(number + 1).firstRow()) {
        KeyPage page = read(number, reader);
        int first = extents.get(number).firstRow();
        do {
          consumer.accept(page.key(row - first));
          row = wanted.nextSetBit(row + 1);
        } while (row >= 0 && row < first + page.rows());
      }
    }
  }

  private KeyPage read(int number, ScratchFile.Reader reader) throws IOException {
    Extent extent = extents.get(number);
    return new KeyPage(firstKeys.get(number), reader.recordAt(extent.keysAt(), extent.timesAt()));
  }

  Search search() {
    return new Search();
  }

  @Override
  public void close() throws IOException {
    scratch.close();
  }

  /** Finds keys that are asked for in rising order, and so reads each page at most once. */
  final class Search {
    private final ScratchFile.Reader reader = scratch.reader(READ_BUFFER_BYTES);
    private KeyPage page = KeyPage.EMPTY;
    private int number = -1;
    private int place;

    /** The row that has this key, or -1. */
    int find(byte[] key) throws IOException {
      if (number + 1 < extents.size()
          && Arrays.compareUnsigned(key, firstKeys.get(number + 1)) >= 0) {
        int found = Collections.binarySearch(firstKeys, key, Arrays::compareUnsigned);
        number = found >= 0 ? found : -found - 2;
        page = read(number, reader);
      }
      place = page.find(key);
      return place < 0 ? -1 : extents.get(number).firstRow() + place;
    }

    /** The partition that wrote the row just found. */
    short partition() {
      return page.partition(place);
    }

    /** When the row just found was exported. It costs a read. */
    long exportMicros() throws IOException {
      Extent extent = extents.get(number);
      ByteBuffer times = scratch.reader(READ_BUFFER_BYTES).recordAt(extent.timesAt(), extent.end());
      return times.getLong(place * Long.BYTES);
    }
  }
}
