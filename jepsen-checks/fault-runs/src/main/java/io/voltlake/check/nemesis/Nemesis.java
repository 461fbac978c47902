package io.voltlake.check.nemesis;

import java.util.random.RandomGenerator;

/** Injects one kind of fault. */
public interface Nemesis {
  /** Breaks something, drawing every choice from {@code random}. */
  Damage strike(RandomGenerator random);

  /**
   * A fault in force.
   *
   * @param repair undoes it, and returns when the part works again
   */
  record Damage(String description, Runnable repair) {}
}
