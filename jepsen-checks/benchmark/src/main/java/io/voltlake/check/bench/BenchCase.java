package io.voltlake.check.bench;

import java.util.List;

/** One comparison of the benchmark. */
interface BenchCase {
  /** What {@code --cases} calls it. */
  String name();

  /** What the median of its figures should come to. */
  List<Target> targets();

  /** Measures once, and stops all that it started. Throws if a table is not exactly right. */
  Figures run(Trial trial) throws Exception;
}
