package io.voltlake.sink.mirror;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/**
 * The keys of one of a mirror's files, in the file's order, which is also theirs. A key's place in
 * the index is thus its row. Files never change, so neither does an index; it is only a cache, and
 * can always be built again from the key's columns. The heap holds one key of each page.
 */
final class KeyIndex implements Closeable {
  private static final int PAGE_BYTES = 4 << 10;
  private static final int LEAST_PAGE_ROWS = 64;

  private record Page(long position, int firstRow) {}

  private final ScratchFile keys = new ScratchFile();
  private final List<byte[]> firstKeys = new ArrayList<>();
  private final List<Page> pages = new ArrayList<>();
  private byte[] lastKey = new byte[0];
  private int rows;
  private boolean sorted = true;

  KeyIndex() throws IOException {}

  void add(KeyedRow row) throws IOException {
    Page open = pages.isEmpty() ? null : pages.get(pages.size() - 1);
    sorted &= row.compareKey(lastKey) > 0;
    lastKey = row.key();
    if (open == null
        || (keys.size() - open.position() >= PAGE_BYTES
            && rows - open.firstRow() >= LEAST_PAGE_ROWS)) {
      firstKeys.add(lastKey);
      pages.add(new Page(keys.size(), rows));
    }
    keys.append(row.withoutValues());
    rows++;
  }

  void finish() throws IOException {
    keys.flush();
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
    ScratchFile.Reader reader = keys.reader(16 * PAGE_BYTES).between(0, keys.size());
    for (int row = 0; row < wanted.length() && reader.advance(); row++) {
      if (wanted.get(row)) {
        consumer.accept(reader.copy());
      }
    }
  }

  Search search() {
    return new Search();
  }

  @Override
  public void close() throws IOException {
    keys.close();
  }

  /** Finds keys that are asked for in rising order, and so reads each page at most once. */
  final class Search {
    private final ScratchFile.Reader reader = keys.reader(PAGE_BYTES + PAGE_BYTES / 8);
    private int page = -1;
    private int row;
    private int pageEnd;

    /** The row that has this one's key, or -1. */
    int find(KeyedRow wanted) throws IOException {
      if (page + 1 < pages.size() && wanted.compareKey(firstKeys.get(page + 1)) >= 0) {
        if (wanted.compareKey(lastKey) > 0) {
          return -1;
        }
        int found = Collections.binarySearch(firstKeys, wanted.key(), Arrays::compareUnsigned);
        open(found >= 0 ? found : -found - 2);
      }
      for (; row < pageEnd; row++) {
        int order = reader.compareStart(wanted.bytes(), wanted.keyLength());
        if (order >= 0) {
          return order == 0 ? row : -1;
        }
        reader.advance();
      }
      return -1;
    }

    /** The row just found, without its values. */
    KeyedRow found() {
      return new KeyedRow(reader.copy());
    }

    private void open(int number) throws IOException {
      page = number;
      Page next = page + 1 < pages.size() ? pages.get(page + 1) : new Page(keys.size(), rows);
      reader.between(pages.get(page).position(), next.position()).advance();
      row = pages.get(page).firstRow();
      pageEnd = next.firstRow();
    }
  }
}
