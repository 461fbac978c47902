package io.voltlake.sink.simulation;

import java.io.IOException;

/**
 * Something that happens in the simulated world. To add one, list it in {@link Simulation}. It
 * takes all its choices from {@link World#random}, and waits only through the scheduler.
 */
interface Actor {
  /** Starts its threads, usually with {@link World#repeat}, and adds its invariants. */
  void start();

  /** Whether it has nothing left to do. Once the faults stop, every actor must get there. */
  default boolean isSettled() {
    return true;
  }

  /** Checks the world, once every actor has settled. */
  default void checkAtEnd() throws IOException {}
}
