package io.voltlake.sink.cut;

import java.util.Comparator;

/** One partition of one stream, which VoltDB numbers and delivers on its own. */
public record Source(String stream, long partition) implements Comparable<Source> {
  private static final Comparator<Source> ORDER =
      Comparator.comparing(Source::stream).thenComparingLong(Source::partition);

  @Override
  public int compareTo(Source other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return "partition " + partition + " of " + stream;
  }
}
