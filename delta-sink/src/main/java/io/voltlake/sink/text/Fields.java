package io.voltlake.sink.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** The fields of one record, without their quotes, as ranges of one array. */
public final class Fields {
  /** VoltDB allows 1,024 columns; the rest is room for its own and for empty ones. */
  static final int MAX_COUNT = 2048;

  private byte[] bytes = new byte[0];
  private int[] starts = new int[32];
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
    int[] selectedStarts = new int[starts.length];
    int[] selectedEnds = new int[ends.length];
    for (int index = 0; index < wanted.length; index++) {
      selectedStarts[index] = starts[wanted[index]];
      selectedEnds[index] = ends[wanted[index]];
    }
    starts = selectedStarts;
    ends = selectedEnds;
    count = wanted.length;
  }

  /** Whether it holds nothing but spaces. */
  public boolean isBlank() {
    for (int field = 0; field < count; field++) {
      for (int at = starts[field]; at < ends[field]; at++) {
        if (bytes[at] != ' ' && bytes[at] != '\t') {
          return false;
        }
      }
    }
    return true;
  }

  byte[] bytes() {
    return bytes;
  }

  int start(int field) {
    return starts[field];
  }

  int end(int field) {
    return ends[field];
  }

  /** Starts a record whose fields are ranges of this array. */
  void view(byte[] record) {
    bytes = record;
    count = 0;
  }

  void add(int start, int end) throws BadRecord {
    if (count == ends.length) {
      if (count == MAX_COUNT) {
        throw new BadRecord("the row has more than " + MAX_COUNT + " fields");
      }
      starts = Arrays.copyOf(starts, 2 * count);
      ends = Arrays.copyOf(ends, 2 * count);
    }
    starts[count] = start;
    ends[count++] = end;
  }
}
