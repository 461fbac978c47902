package io.voltlake.sink.files.finished;

import com.google.common.primitives.Longs;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/**
 * One immutable part of the record of finished files: what was learnt about some folders. As
 * stored, numbers are big-endian, and a list is an i32 count and that many items:
 *
 * <pre>
 * i32            1, the version of this layout
 * list of i64    the ids of the older parts that it builds on, oldest first
 * list of folders, each with
 *   i64          a fingerprint of the folder
 *   list of i64  the fingerprints of its loaded files, sorted
 *   byte         1 if that list replaces those in older parts
 *   i64 i64 i32  its {@link LoadedFolder}: change time, time of listing, and streams (0 for none)
 *   i64          the milliseconds at which a scan last saw it
 * i64            the CRC-32 of all before it
 * </pre>
 */
record Segment(Map<Long, Entry> folders) {
  private static final int FORMAT = 1;
  private static final int ENTRY_WEIGHT = 6;

  /** A folder's finished files, as sorted fingerprints. A complete entry hides all older ones. */
  @SuppressWarnings("ArrayRecordComponent") // Millions of boxed numbers would not fit.
  record Entry(long[] files, boolean complete, LoadedFolder marker, long seenMillis) {
    Entry after(Entry older) {
      long[] all = complete ? files : union(older.files, files);
      return new Entry(all, complete || older.complete, marker, seenMillis);
    }

    private static long[] union(long[] first, long[] second) {
      return Arrays.stream(Longs.concat(first, second)).sorted().distinct().toArray();
    }
  }

  /** A segment as stored, with the ids of the older ones that it builds on. */
  record Stored(Segment segment, List<Long> older) {}

  long weight() {
    return folders.values().stream().mapToLong(entry -> ENTRY_WEIGHT + entry.files().length).sum();
  }

  /** This segment laid over an older one, without the folders last seen before a time. */
  Segment over(Segment older, long forgetBeforeMillis) {
    Map<Long, Entry> merged = new HashMap<>(older.folders);
    folders.forEach((folder, entry) -> merged.merge(folder, entry, (was, now) -> now.after(was)));
    merged.values().removeIf(entry -> entry.seenMillis() < forgetBeforeMillis);
    return new Segment(merged);
  }

  void write(List<Long> older, OutputStream target) throws IOException {
    CheckedOutputStream checked = new CheckedOutputStream(target, new CRC32());
    DataOutputStream out = new DataOutputStream(new BufferedOutputStream(checked));
    out.writeInt(FORMAT);
    writeLongs(older.stream().mapToLong(id -> id).toArray(), out);
    out.writeInt(folders.size());
    for (Map.Entry<Long, Entry> folder : folders.entrySet()) {
      Entry entry = folder.getValue();
      out.writeLong(folder.getKey());
      writeLongs(entry.files(), out);
      out.writeBoolean(entry.complete());
      out.writeLong(entry.marker().stamp());
      out.writeLong(entry.marker().listedMillis());
      out.writeInt(entry.marker().streams());
      out.writeLong(entry.seenMillis());
    }
    out.flush();
    out.writeLong(checked.getChecksum().getValue());
    out.flush();
  }

  /** Empty if the bytes are damaged or of another format. */
  static Optional<Stored> read(byte[] bytes) {
    CheckedInputStream checked =
        new CheckedInputStream(new ByteArrayInputStream(bytes), new CRC32());
    DataInputStream in = new DataInputStream(checked);
    try {
      if (in.readInt() != FORMAT) {
        return Optional.empty();
      }
      List<Long> older = Arrays.stream(readLongs(in)).boxed().toList();
      Map<Long, Entry> folders = new HashMap<>();
      for (int left = in.readInt(); left > 0; left--) {
        folders.put(
            in.readLong(),
            new Entry(
                readLongs(in),
                in.readBoolean(),
                new LoadedFolder(in.readLong(), in.readLong(), in.readInt()),
                in.readLong()));
      }
      return checked.getChecksum().getValue() == in.readLong()
          ? Optional.of(new Stored(new Segment(folders), older))
          : Optional.empty();
    } catch (IOException cutShort) {
      return Optional.empty();
    }
  }

  private static void writeLongs(long[] values, DataOutputStream out) throws IOException {
    out.writeInt(values.length);
    for (long value : values) {
      out.writeLong(value);
    }
  }

  private static long[] readLongs(DataInputStream in) throws IOException {
    int count = in.readInt();
    if (count < 0 || count > in.available() / Long.BYTES) {
      throw new EOFException();
    }
    long[] values = new long[count];
    for (int index = 0; index < count; index++) {
      values[index] = in.readLong();
    }
    return values;
  }
}
