package io.voltlake.sink.simulation;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.AppenderBase;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * One seeded run: production lakes in several processes, over a store in memory. First come load
 * and faults. Then both stop, and everything must settle.
 */
final class Simulation {
  private static final long HEALING_MILLIS = 120_000;

  private static final Pattern UNCHECKED =
      Pattern.compile("java\\.(lang|util)\\.\\w+(Exception|Error)");

  final World world;
  final Guarantees guarantees;
  private final List<Actor> actors;

  Simulation(long seed) {
    world = new World(seed);
    SimulatedVolt volt = new SimulatedVolt(world);
    guarantees = new Guarantees(world, volt);
    Daemons daemons = new Daemons(world);
    Sender sender = new Sender(world, guarantees);
    actors =
        List.of(
            volt,
            guarantees,
            daemons,
            world.random.nextInt(3) == 0
                ? new Kafka(world, volt, daemons, sender)
                : new Connector(world, volt, daemons, sender),
            new Operator(world, volt, sender),
            new OtherEngine(world, seed % 4 == 3));
  }

  /** A run with other actors, which bring their own checks. */
  Simulation(World world, List<Actor> actors) {
    this.world = world;
    this.guarantees = null;
    this.actors = actors;
  }

  /** The first guarantee that was broken, if any. Its first word says which kind. */
  Optional<String> run() {
    Appender<ILoggingEvent> tripwire = tripwire();
    QuietLog.product().addAppender(tripwire);
    try {
      actors.forEach(Actor::start);
      long deadline = World.START + world.weather.length() + 3 * world.weather.retention();
      while (world.violation().isEmpty()
          && !(world.isCalm() && actors.stream().allMatch(Actor::isSettled))) {
        world.scheduler.pass(1000);
        world.require(
            world.scheduler.now() < deadline + HEALING_MILLIS,
            "stuck: the export did not drain after the faults stopped");
      }
      for (Actor actor : actors) {
        if (world.violation().isEmpty()) {
          actor.checkAtEnd();
        }
      }
    } catch (IOException failure) {
      world.require(false, "lost: the table cannot be read: " + failure);
    }
    Optional<String> violation = world.violation();
    QuietLog.product().detachAppender(tripwire);
    world.scheduler.stop();
    return violation;
  }

  /** The product survives its own bugs and broken invariants, and only logs them. */
  private Appender<ILoggingEvent> tripwire() {
    Appender<ILoggingEvent> appender =
        new AppenderBase<>() {
          @Override
          protected void append(ILoggingEvent event) {
            String line = event.getFormattedMessage();
            world.require(!UNCHECKED.matcher(line).find(), "crash: " + line);
          }
        };
    appender.start();
    return appender;
  }
}
