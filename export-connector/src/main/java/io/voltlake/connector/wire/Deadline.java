package io.voltlake.connector.wire;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs an action when a timeout passes. It is needed because a socket has no write timeout. */
final class Deadline {
  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, DaemonThreads.named("voltlake-deadlines"));

  static {
    TIMER.setRemoveOnCancelPolicy(true);
    TIMER.setKeepAliveTime(1, TimeUnit.MINUTES);
    TIMER.allowCoreThreadTimeOut(true);
  }

  private final Runnable action;
  private @Nullable Future<?> pending;

  Deadline(Runnable action) {
    this.action = action;
  }

  synchronized void set(Duration fromNow) {
    clear();
    pending = TIMER.schedule(action, fromNow.toMillis(), TimeUnit.MILLISECONDS);
  }

  synchronized void clear() {
    if (pending != null) {
      pending.cancel(false);
      pending = null;
    }
  }
}
