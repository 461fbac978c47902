package io.voltlake.check.cluster;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A server that runs as one process after another. */
abstract class Restartable {
  volatile @Nullable Child process;

  /** The current or last process: its output, and signals. */
  public Child process() {
    return requireNonNull(process, "not started");
  }

  public boolean isAlive() {
    Child current = process;
    return current != null && current.isAlive();
  }

  /** {@code kill -9}. */
  public void kill() {
    Child current = process;
    if (current != null) {
      current.kill();
    }
  }
}
