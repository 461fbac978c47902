package io.voltlake.sink.storage;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** The pauses between attempts at one request: growing, jittered, and within a limit of time. */
final class Backoff {
  private static final long FIRST_MILLIS = 20;
  private static final long LONGEST_MILLIS = 1000;

  private final long deadline;
  private long ceiling = FIRST_MILLIS;

  Backoff(Duration limit) {
    deadline = System.nanoTime() + limit.toNanos();
  }

  /** How long to pause before the next attempt; empty when the time is up. */
  OptionalLong nextMillis() {
    long pause = ThreadLocalRandom.current().nextLong(ceiling / 4, ceiling + 1);
    ceiling = Math.min(2 * ceiling, LONGEST_MILLIS);
    return TimeUnit.MILLISECONDS.toNanos(pause) < deadline - System.nanoTime()
        ? OptionalLong.of(pause)
        : OptionalLong.empty();
  }
}
