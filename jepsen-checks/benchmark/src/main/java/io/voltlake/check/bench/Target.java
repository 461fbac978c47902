package io.voltlake.check.bench;

/** A bound on one of a case's figures. */
record Target(String figure, boolean isFloor, double bound) {
  static Target atLeast(String figure, double bound) {
    return new Target(figure, true, bound);
  }

  static Target atMost(String figure, double bound) {
    return new Target(figure, false, bound);
  }

  boolean isMetBy(double value) {
    return isFloor ? value >= bound : value <= bound;
  }
}
