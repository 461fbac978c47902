package io.voltlake.sink.simulation;

import io.voltlake.sink.simulation.SimulatedStore.Request;
import io.voltlake.sink.simulation.SimulatedStore.Verb;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Delays every request, and spoils some. A request may be refused, lose its reply, or take effect
 * long afterwards, and its process may die or pause.
 *
 * <p>A pause of random length would hardly ever end at a dangerous moment. So some pauses are
 * traps: they end just as someone else looks at, or deletes, what the sleeper was writing, and then
 * that other thread is held up instead.
 */
final class Network {
  private enum Fate {
    NORMAL,
    REFUSED,
    REPLY_LOST,
    LANDS_LATE,
    ALSO_LANDS_LATE,
    CRASH_BEFORE,
    CRASH_AFTER,
    SLOW,
    PAUSE
  }

  private record Trap(Predicate<Request> trigger, CompletableFuture<Boolean> sprung) {}

  private static final int MAX_TRAPS = 2;

  private final World world;
  private final Scheduler scheduler;
  private final Weather weather;
  private final Random random;
  private final List<Trap> traps = new ArrayList<>();

  /** Threads that have read a data file. Their next file is likely a rewrite, which is rarer. */
  private final Set<Object> readers = new HashSet<>();

  Network(World world) {
    this.world = world;
    this.scheduler = world.scheduler;
    this.weather = world.weather;
    this.random = world.random;
  }

  <T> T send(SimulatedProcess sender, Request request, Supplier<T> effect) throws IOException {
    travel(sender);
    Fate fate = nextFate();
    switch (fate) {
      case SLOW -> scheduler.pass(longTime());
      case PAUSE -> sender.pause(scheduler.newFuture(), longTime());
      case CRASH_BEFORE -> sender.crash();
      case LANDS_LATE, ALSO_LANDS_LATE -> scheduler.start(longTime(), () -> true, effect::get);
      default -> trapBeforeLogEntry(sender, request);
    }
    if (fate == Fate.REFUSED || fate == Fate.LANDS_LATE) {
      throw new IOException("simulated " + fate);
    }
    T result = effect.get();
    world.trace(sender.name(), request);
    springTraps(request);
    if (fate == Fate.CRASH_AFTER) {
      sender.crash();
    }
    trapAfterDataFile(sender, request);
    travel(sender);
    if (fate == Fate.REPLY_LOST) {
      throw new IOException("simulated " + fate);
    }
    return result;
  }

  private void travel(SimulatedProcess sender) {
    scheduler.pass(random.nextInt(weather.latency() + 1));
    sender.waitWhilePaused();
  }

  private Fate nextFate() {
    if (world.isCalm() || random.nextDouble() >= weather.faultRate()) {
      return Fate.NORMAL;
    }
    Fate fate = Fate.values()[random.nextInt(1, Fate.values().length)];
    return fate == Fate.ALSO_LANDS_LATE && !weather.hasLateCopies() ? Fate.REPLY_LOST : fate;
  }

  private long longTime() {
    return random.nextLong(random.nextBoolean() ? 1000 : 2 * weather.retention());
  }

  /** The sleeper wakes as clean-up frees the version that it wants. */
  private void trapBeforeLogEntry(SimulatedProcess sender, Request request) {
    if (request.verb() == Verb.CREATE && request.key().contains("_delta_log/") && setsTrap(20)) {
      waitInTrap(sender, true, new Request(Verb.DELETE, request.key())::equals);
    }
  }

  /** The sleeper wakes as vacuum finds its file, or deletes it. */
  private void trapAfterDataFile(SimulatedProcess sender, Request request) {
    if (request.verb() == Verb.READ && request.key().contains("/volt-")) {
      readers.add(scheduler.currentThread());
    }
    boolean rewrites = request.verb() == Verb.PUT && readers.remove(scheduler.currentThread());
    if (request.verb() == Verb.PUT
        && request.key().contains("/volt-")
        && setsTrap(rewrites ? 4 : 16)) {
      long expired = scheduler.now() + weather.retention() + 500;
      Request trigger =
          random.nextBoolean()
              ? new Request(Verb.DELETE, request.key())
              : new Request(Verb.LIST, request.key().replaceFirst("/[^/]*$", ""));
      waitInTrap(
          sender,
          random.nextInt(4) == 0,
          other -> other.equals(trigger) && scheduler.now() > expired);
    }
  }

  private boolean setsTrap(int oneIn) {
    return !world.isCalm()
        && weather.faultRate() > 0
        && traps.size() < MAX_TRAPS
        && random.nextInt(oneIn) == 0;
  }

  private void waitInTrap(SimulatedProcess sender, boolean whole, Predicate<Request> trigger) {
    Trap trap = new Trap(trigger, scheduler.newFuture());
    long limit = 2 * weather.retention() + 8000;
    traps.add(trap);
    try {
      if (whole) {
        sender.pause(trap.sprung(), limit);
      } else {
        scheduler.await(trap.sprung(), limit);
      }
    } finally {
      traps.remove(trap);
    }
  }

  /** Wakes whoever waits for this request, and gives them a head start. */
  void springTraps(Request request) {
    boolean sprung = false;
    for (Trap trap : traps) {
      sprung |= trap.trigger().test(request) && trap.sprung().complete(true);
    }
    if (sprung) {
      world.count("a trap sprung by " + request.verb());
      scheduler.pass(30L * weather.latency());
    }
  }
}
