package io.voltlake.check.audit;

import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Tells the user what a long audit is doing: each new step, and then every few seconds. */
final class Progress {
  private static final long INTERVAL_NANOS = Duration.ofSeconds(3).toNanos();

  private final Consumer<String> out;
  private String step = "";
  private long lastTold;

  Progress(Consumer<String> out) {
    this.out = out;
  }

  void at(String newStep, Supplier<String> position) {
    long now = System.nanoTime();
    if (!newStep.equals(step) || now - lastTold >= INTERVAL_NANOS) {
      step = newStep;
      lastTold = now;
      out.accept(newStep + ": " + position.get());
    }
  }
}
