package io.voltlake.check.cluster;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Waits for things that give no signal of their own. */
public final class Waiting {
  private static final Duration POLL = Duration.ofMillis(100);

  private Waiting() {}

  /** Whether the condition came to hold within the limit. */
  public static boolean until(Duration limit, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > limit.toNanos()) {
        return false;
      }
      pause(POLL);
    }
    return true;
  }

  public static void pause(Duration time) {
    try {
      TimeUnit.NANOSECONDS.sleep(time.toNanos());
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** Keeps the thread's interrupt, and gives the exception to throw. */
  public static ClusterException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new ClusterException("interrupted", cause);
  }
}
