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

  /** Adds {@code <process>.cpu_us_per_row}. */
  Figures cpuPerRow(String process, Usage usage, long rows) {
    return put(process + ".cpu_us_per_row", usage.cpuSeconds() * 1e6 / rows);
  }

  /** Adds the daemon's CPU time a row, and VoltDB's share of what the two spent together. */
  Figures daemonBesideVoltDb(Usage daemon, long rows) {
    cpuPerRow("voltlake.daemon", daemon, rows);
    double voltDb = get("voltlake.voltdb.cpu_us_per_row");
    return put(
        "voltlake.voltdb.cpu_share", voltDb / (voltDb + get("voltlake.daemon.cpu_us_per_row")));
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
