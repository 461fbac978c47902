package io.voltlake.check.audit;

import com.google.common.collect.Iterators;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Sorts more items than fit in memory. Its files vanish even if the process is killed. */
final class ExternalSorter<T extends ExternalSorter.Item> implements Closeable {
  private static final long DEFAULT_BYTES =
      Math.min(48 << 20, Runtime.getRuntime().maxMemory() / 12);
  private static final int FAN_IN = 64;

  private final Comparator<T> order;
  private final Decoder<T> decoder;
  private final long maxBytes;
  private final List<T> held = new ArrayList<>();
  private final List<Spill> spills = new ArrayList<>();
  private long heldBytes;

  interface Item {
    void writeTo(DataOutput out) throws IOException;

    /** Roughly what it takes on the heap. */
    int bytes();
  }

  interface Decoder<T> {
    T readFrom(DataInput in) throws IOException;
  }

  /** A sorted file. Its level counts the merges that made it. */
  private record Spill(FileChannel file, long items, int level) {}

  ExternalSorter(Comparator<T> order, Decoder<T> decoder) {
    this(order, decoder, DEFAULT_BYTES);
  }

  ExternalSorter(Comparator<T> order, Decoder<T> decoder, long maxBytes) {
    this.order = order;
    this.decoder = decoder;
    this.maxBytes = maxBytes;
  }

  void add(T item) {
    held.add(item);
    heldBytes += item.bytes();
    if (heldBytes >= maxBytes) {
      try {
        spillHeld();
      } catch (IOException e) {
        throw new TemporaryFileException(e);
      }
    }
  }

  /** All items in order. Calling it again starts over, and invalidates the earlier iterator. */
  Cursor<T> sorted() {
    held.sort(order);
    List<Iterator<T>> sources = new ArrayList<>(spills.stream().map(this::read).toList());
    sources.add(held.iterator());
    return new Cursor<>(Iterators.mergeSorted(sources, order));
  }

  @Override
  public void close() throws IOException {
    close(spills);
  }

  private void spillHeld() throws IOException {
    held.sort(order);
    spills.add(write(held.iterator(), 0));
    held.clear();
    heldBytes = 0;
    while (spills.size() >= FAN_IN) {
      List<Spill> newest = spills.subList(spills.size() - FAN_IN, spills.size());
      int level = newest.get(0).level();
      if (newest.get(FAN_IN - 1).level() != level) {
        break;
      }
      List<Iterator<T>> sources = newest.stream().map(this::read).toList();
      Spill merged = write(Iterators.mergeSorted(sources, order), level + 1);
      close(newest);
      spills.add(merged);
    }
  }

  private Spill write(Iterator<T> items, int level) throws IOException {
    FileChannel file =
        FileChannel.open(
            Files.createTempFile("voltlake-check", ".sort"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), 1 << 16));
    long count = 0;
    for (; items.hasNext(); count++) {
      items.next().writeTo(out);
    }
    out.flush();
    return new Spill(file, count, level);
  }

  private Iterator<T> read(Spill spill) {
    try {
      InputStream bytes = Channels.newInputStream(spill.file().position(0));
      DataInput in = new DataInputStream(new BufferedInputStream(bytes, 1 << 16));
      return Stream.generate(() -> decode(in)).limit(spill.items()).iterator();
    } catch (IOException e) {
      throw new TemporaryFileException(e);
    }
  }

  private T decode(DataInput in) {
    try {
      return decoder.readFrom(in);
    } catch (IOException e) {
      throw new TemporaryFileException(e);
    }
  }

  private static void close(List<Spill> finished) throws IOException {
    for (Spill spill : finished) {
      spill.file().close();
    }
    finished.clear();
  }
}
