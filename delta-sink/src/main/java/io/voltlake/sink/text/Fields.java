package io.voltlake.sink.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** The fields of one record, without their quotes, as ranges of one reused array. */
public final class Fields {
  /** VoltDB allows 1,024 columns; the rest is room for its own and for empty ones. */
  static final int MAX_COUNT = 2048;

  private byte[] bytes = new byte[256];
  private int[] ends = new int[32];
  private int count;

  public int count() {
    return count;
  }

  public int length(int field) {
    return ends[field] - start(field);
  }

  public String text(int field) {
    return new String(bytes, start(field), length(field), UTF_8);
  }

  /** Forgets empty fields at the end, but keeps at least this many fields. */
  public void dropEmptyAfter(int kept) {
    while (count > kept && length(count - 1) == 0) {
      count--;
    }
  }

  /** Keeps these fields, in this order. */
  public void select(int[] wanted) {
    byte[] selected = new byte[bytes.length];
    int[] selectedEnds = new int[ends.length];
    int written = 0;
    for (int index = 0; index < wanted.length; index++) {
      System.arraycopy(bytes, start(wanted[index]), selected, written, length(wanted[index]));
      written += length(wanted[index]);
      selectedEnds[index] = written;
    }
    bytes = selected;
    ends = selectedEnds;
    count = wanted.length;
  }

  /** Whether it holds nothing but spaces. */
  public boolean isBlank() {
    for (int at = 0; at < start(count); at++) {
      if (bytes[at] != ' ' && bytes[at] != '\t') {
        return false;
      }
    }
    return true;
  }

  byte[] bytes() {
    return bytes;
  }

  int start(int field) {
    return field == 0 ? 0 : ends[field - 1];
  }

  int end(int field) {
    return ends[field];
  }

  /** Starts a record, and returns the array into which its fields go, end to end. */
  byte[] reset(int capacity) {
    if (bytes.length < capacity) {
      bytes = new byte[capacity + capacity / 4];
    }
    count = 0;
    return bytes;
  }

  void endField(int end) throws BadRecord {
    if (count == ends.length) {
      if (count == MAX_COUNT) {
        throw new BadRecord("the row has more than " + MAX_COUNT + " fields");
      }
      ends = Arrays.copyOf(ends, 2 * count);
    }
    ends[count++] = end;
  }
}
