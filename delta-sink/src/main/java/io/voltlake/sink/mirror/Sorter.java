package io.voltlake.sink.mirror;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Sorts any number of records by their bytes, in bounded memory. */
final class Sorter implements Closeable {
  static final int MEMORY_BYTES = 12 << 20;
  private static final int OBJECT_OVERHEAD = 24;
  private static final int TELLING_BYTES = 5;

  /** Enough for all the records that fit in memory. */
  private static final int PLACE_BITS = 23;

  private static final int READ_BUFFER_BYTES = 16 << 10;

  /** Records in order. */
  interface Cursor {
    /** Null at the end. */
    byte @Nullable [] next() throws IOException;
  }

  /** A sorted stretch of the scratch file. */
  private record Spilled(long from, long to) {}

  private final int memoryBytes;
  private final List<byte[]> held = new ArrayList<>();
  private final List<Spilled> runs = new ArrayList<>();
  private @Nullable ScratchFile scratch;
  private byte[] lastSpilled = new byte[0];
  private long heldBytes;
  private int largest;

  Sorter() {
    this(MEMORY_BYTES);
  }

  Sorter(int memoryBytes) {
    this.memoryBytes = memoryBytes;
  }

  void add(byte[] record) throws IOException {
    held.add(record);
    largest = Math.max(largest, record.length);
    heldBytes += record.length + OBJECT_OVERHEAD;
    if (heldBytes >= memoryBytes) {
      spill();
    }
  }

  /** May be called once, after the last record was added. */
  Cursor sorted() throws IOException {
    if (scratch == null) {
      sortHeld();
      Iterator<byte[]> records = held.iterator();
      return () -> records.hasNext() ? records.next() : null;
    }
    spill();
    // Each run that is being merged holds a buffer and a record.
    int most = Math.max(2, memoryBytes / (2 * Math.max(largest, READ_BUFFER_BYTES)));
    while (runs.size() > most) {
      List<Spilled> some = runs.subList(0, most);
      Cursor merged = merge(scratch, some);
      long from = scratch.size();
      for (byte[] record = merged.next(); record != null; record = merged.next()) {
        scratch.append(record);
      }
      scratch.flush();
      some.clear();
      runs.add(new Spilled(from, scratch.size()));
    }
    return merge(scratch, runs);
  }

  private void spill() throws IOException {
    if (held.isEmpty()) {
      return;
    } else if (scratch == null) {
      scratch = new ScratchFile();
    }
    sortHeld();
    // Input that arrives in order makes one long run, which needs no merging.
    boolean continues = !runs.isEmpty() && Arrays.compareUnsigned(lastSpilled, held.get(0)) <= 0;
    long from = continues ? runs.remove(runs.size() - 1).from() : scratch.size();
    for (byte[] record : held) {
      scratch.append(record);
    }
    scratch.flush();
    runs.add(new Spilled(from, scratch.size()));
    lastSpilled = held.get(held.size() - 1);
    held.clear();
    heldBytes = 0;
  }

  /**
   * Comparing records that lie all over the heap is slow. So numbers are sorted instead, each made
   * of a record's first few telling bytes and its place, and only ties compare whole records.
   */
  private void sortHeld() {
    byte[][] records = held.toArray(byte[][]::new);
    int shared = records.length == 0 ? 0 : records[0].length;
    for (byte[] record : records) {
      int differsAt =
          Arrays.mismatch(records[0], 0, shared, record, 0, Math.min(shared, record.length));
      shared = differsAt < 0 ? shared : differsAt;
    }
    long[] order = new long[records.length];
    for (int place = 0; place < order.length; place++) {
      long start = 0;
      for (int at = shared; at < shared + TELLING_BYTES; at++) {
        start = start << Byte.SIZE | (at < records[place].length ? records[place][at] & 0xff : 0);
      }
      order[place] = start << PLACE_BITS | place;
    }
    Arrays.sort(order);
    for (int to = 0, from = 0; to < order.length; to++) {
      held.set(to, records[(int) order[to] & ((1 << PLACE_BITS) - 1)]);
      if (to + 1 == order.length || order[to + 1] >> PLACE_BITS != order[from] >> PLACE_BITS) {
        if (to > from) {
          held.subList(from, to + 1).sort(Arrays::compareUnsigned);
        }
        from = to + 1;
      }
    }
  }

  private static Cursor merge(ScratchFile file, List<Spilled> runs) throws IOException {
    PriorityQueue<Head> heads = new PriorityQueue<>();
    for (Spilled run : runs) {
      Head head = new Head(file.reader(READ_BUFFER_BYTES).between(run.from(), run.to()));
      if (head.advance()) {
        heads.add(head);
      }
    }
    return () -> {
      Head least = heads.poll();
      if (least == null) {
        return null;
      }
      byte[] record = least.record;
      if (least.advance()) {
        heads.add(least);
      }
      return record;
    };
  }

  @Override
  public void close() throws IOException {
    held.clear();
    if (scratch != null) {
      scratch.close();
    }
  }

  /** The least record of a run that is not yet merged. */
  private static final class Head implements Comparable<Head> {
    private final ScratchFile.Reader reader;
    private byte[] record = new byte[0];

    Head(ScratchFile.Reader reader) {
      this.reader = reader;
    }

    boolean advance() throws IOException {
      boolean more = reader.advance();
      if (more) {
        record = reader.copy();
      }
      return more;
    }

    @Override
    public int compareTo(Head other) {
      return Arrays.compareUnsigned(record, other.record);
    }
  }
}
