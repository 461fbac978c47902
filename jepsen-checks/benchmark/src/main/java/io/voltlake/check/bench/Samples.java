package io.voltlake.check.bench;

import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import java.util.Arrays;

/** Measurements of one quantity. Any thread may add to them. */
final class Samples {
  private final DoubleArrayList values = new DoubleArrayList();

  synchronized void add(double value) {
    values.add(value);
  }

  synchronized int count() {
    return values.size();
  }

  /** The least value that so many percent of the samples do not exceed. */
  synchronized double percentile(double percent) {
    double[] sorted = values.toDoubleArray();
    Arrays.sort(sorted);
    return sorted[Math.max(0, (int) Math.ceil(sorted.length * percent / 100) - 1)];
  }

  /** The middle value, or the mean of the two middle ones. */
  synchronized double median() {
    double[] sorted = values.toDoubleArray();
    Arrays.sort(sorted);
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
