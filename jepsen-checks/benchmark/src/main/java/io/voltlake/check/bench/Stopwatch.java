package io.voltlake.check.bench;

/** Elapsed time, from a clock that never jumps. */
record Stopwatch(long startNanos) {
  static Stopwatch start() {
    return new Stopwatch(System.nanoTime());
  }

  double seconds() {
    return (System.nanoTime() - startNanos) / 1e9;
  }

  double millis() {
    return seconds() * 1e3;
  }
}
