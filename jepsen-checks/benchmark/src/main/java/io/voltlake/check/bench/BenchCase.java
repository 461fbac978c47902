package io.voltlake.check.bench;

import java.util.List;

/** One comparison of the benchmark. */
abstract class BenchCase {
  private final String name;
  private final List<Target> targets;

  BenchCase(String name, Target... targets) {
    this.name = name;
    this.targets = List.of(targets);
  }

  /** What {@code --cases} calls it. */
  String name() {
    return name;
  }

  /** What the median of its figures should come to. */
  List<Target> targets() {
    return targets;
  }

  /** Measures once, and stops all that it started. Throws if a table is not exactly right. */
  abstract Figures run(Trial trial) throws Exception;
}
