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
  private long runStart;
  private long heldBytes;
  private int largest;

  Sorter() {
    this(MEMORY_BYTES);
  }

  Sorter(int memoryBytes) {
    this.memoryBytes = memoryBytes;
  }

  void add(byte[] record) throws IOException {
    largest = Math.max(largest, record.length);
    if (scratch != null && held.isEmpty() && continuesRun(record)) {
      // Input that arrives in order makes one long run, and need not wait in the heap.
      scratch.append(record);
      lastSpilled = record;
      return;
    }
    held.add(record);
    heldBytes += record.length + OBJECT_OVERHEAD;
    if (heldBytes >= memoryBytes) {
      spill();
    }
  }

  /** May be called once, after the last record was added. */
  Cursor sorted() throws IOException {
    if (scratch == null) {
      held.sort(Arrays::compareUnsigned);
      Iterator<byte[]> records = held.iterator();
      return () -> records.hasNext() ? records.next() : null;
    }
    spill();
    endRun(scratch);
    // Each run that is being merged holds a buffer and a record.
    int most = Math.max(2, memoryBytes / (2 * Math.max(largest, READ_BUFFER_BYTES)));
    while (runs.size() > most) {
      List<Spilled> some = runs.subList(0, most);
      Cursor merged = merge(scratch, some);
      for (byte[] record = merged.next(); record != null; record = merged.next()) {
        scratch.append(record);
      }
      some.clear();
      endRun(scratch);
    }
    return merge(scratch, runs);
  }

  private void spill() throws IOException {
    if (held.isEmpty()) {
      return;
    } else if (scratch == null) {
      scratch = new ScratchFile();
    }
    held.sort(Arrays::compareUnsigned);
    if (!continuesRun(held.get(0))) {
      endRun(scratch);
    }
    for (byte[] record : held) {
      scratch.append(record);
    }
    lastSpilled = held.get(held.size() - 1);
    held.clear();
    heldBytes = 0;
  }

  private boolean continuesRun(byte[] record) {
    return Arrays.compareUnsigned(lastSpilled, record) <= 0;
  }

  private void endRun(ScratchFile file) throws IOException {
    file.flush();
    runs.add(new Spilled(runStart, file.size()));
    runStart = file.size();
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
