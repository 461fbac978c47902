package io.voltlake.connector.wire;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/** Limits each kind of message to one log line an interval, however often it happens. */
public final class LogThrottle {
  private static final int MAX_KINDS = 128;

  private final long intervalNanos;
  private final LongSupplier nanoTime;
  private final Map<String, Long> lastLogged = new HashMap<>();

  public LogThrottle(Duration interval, LongSupplier nanoTime) {
    this.intervalNanos = interval.toNanos();
    this.nanoTime = nanoTime;
  }

  public static LogThrottle everyMinute() {
    return new LogThrottle(Duration.ofMinutes(1), System::nanoTime);
  }

  /** Whether to log now. Kinds past a fixed number in one interval are left out. */
  public synchronized boolean admits(String kind) {
    long now = nanoTime.getAsLong();
    lastLogged.values().removeIf(then -> now - then >= intervalNanos);
    return lastLogged.size() < MAX_KINDS && lastLogged.putIfAbsent(kind, now) == null;
  }
}
