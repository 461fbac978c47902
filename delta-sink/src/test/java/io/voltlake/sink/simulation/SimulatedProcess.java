package io.voltlake.sink.simulation;

import io.voltlake.sink.commit.Role;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.lake.LakeObserver;
import io.voltlake.sink.lake.Platform;
import io.voltlake.sink.maintenance.Housekeeper;
import io.voltlake.sink.simulation.SimulatedStore.Request;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** A daemon or a command: threads that pause and die together, and a clock that may be wrong. */
final class SimulatedProcess {
  private final World world;
  private final Scheduler scheduler;
  private final String name;
  private final long skew;
  private final CompletableFuture<Boolean> ended;
  private CompletableFuture<Boolean> resumed = CompletableFuture.completedFuture(true);

  SimulatedProcess(World world, String name) {
    this.world = world;
    this.scheduler = world.scheduler;
    this.name = name;
    this.skew = world.random.nextLong(-world.weather.skew(), world.weather.skew() + 1);
    this.ended = scheduler.newFuture();
  }

  String name() {
    return name;
  }

  boolean isAlive() {
    return !ended.isDone();
  }

  /** Runs the process's main thread, and waits until that ends or the process dies. */
  void run(World.Work main) {
    scheduler.start(
        0,
        this::isAlive,
        () -> {
          world.tolerateFaults(main);
          ended.complete(true);
        });
    scheduler.await(ended, Integer.MAX_VALUE);
  }

  void crash() {
    world.count("a crash");
    ended.complete(false);
    throw new Scheduler.Killed();
  }

  /** Stops every thread of the process at its next request. */
  void pause(CompletableFuture<?> until, long mostMillis) {
    CompletableFuture<Boolean> over = scheduler.newFuture();
    resumed = over;
    try {
      scheduler.await(until, mostMillis);
    } finally {
      over.complete(true);
    }
  }

  boolean isPaused() {
    return !resumed.isDone();
  }

  void waitWhilePaused() {
    while (isPaused()) {
      scheduler.await(resumed, Integer.MAX_VALUE);
    }
  }

  long nanos() {
    return scheduler.now() * 1_000_000;
  }

  /** The store, for requests that are made under this epoch. */
  ObjectStore store(long epoch) {
    return new SimulatedStore(
        world.bucket,
        new SimulatedStore.Link() {
          @Override
          public <T> T send(Request request, Supplier<T> effect) throws IOException {
            return world.network.send(SimulatedProcess.this, request, effect);
          }

          @Override
          public long epoch() {
            return epoch;
          }
        },
        "");
  }

  Lake guest() {
    return open(new Role.Guest(), epoch -> {});
  }

  /** The production lake, on this process's clock and threads. */
  Lake open(Role role, LongConsumer fenced) {
    ObjectStore store = store(role instanceof Role.Owner owner ? owner.epoch() : 0);
    return Lake.on(new Threads(), world.settings, store, role, LakeObserver.NONE, fenced);
  }

  private final class Threads implements Platform {
    private final Housekeeper housekeeper = new Housekeeper(threads());
    private boolean closed;

    @Override
    public InstantSource clock() {
      return () -> Instant.ofEpochMilli(scheduler.now() + skew);
    }

    @Override
    public long nanos() {
      return SimulatedProcess.this.nanos();
    }

    @Override
    public Executor threads() {
      return task -> scheduler.start(world.random.nextInt(3), SimulatedProcess.this::isAlive, task);
    }

    @Override
    public void after(Duration delay, Runnable task) {
      scheduler.start(delay.toMillis() + 1, () -> isAlive() && !closed, task);
    }

    @Override
    public <T> CompletableFuture<T> newFuture() {
      return scheduler.newFuture();
    }

    @Override
    public Housekeeper housekeeper() {
      return housekeeper;
    }

    @Override
    public long stageBytes() {
      return world.weather.stageBytes();
    }

    @Override
    public void close() {
      closed = true;
    }
  }
}
