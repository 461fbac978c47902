package io.voltlake.connector.wire;

import java.util.concurrent.ThreadFactory;

/** Threads that never keep a JVM from exiting. */
public final class DaemonThreads {
  private DaemonThreads() {}

  public static ThreadFactory named(String name) {
    return task -> {
      Thread thread = new Thread(task, name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
