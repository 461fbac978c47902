package io.voltlake.check.bench;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** What one trial measured. A name ends with its unit, as in {@code spark.rows_per_s}. */
final class Figures {
  private final Map<String, Double> values = new LinkedHashMap<>();

  Figures put(String name, double value) {
    values.put(name, value);
    return this;
  }

  /** Adds {@code <process>.cpu_s} and {@code <process>.peak_mb}. */
  Figures put(String process, Usage usage) {
    return put(process + ".cpu_s", usage.cpuSeconds())
        .put(process + ".peak_mb", usage.peakMegabytes());
  }

  Figures ratio(String name, String numerator, String denominator) {
    return put(name, get(numerator) / get(denominator));
  }

  double get(String name) {
    return requireNonNull(values.get(name), name);
  }

  Map<String, Double> values() {
    return Collections.unmodifiableMap(values);
  }
}
