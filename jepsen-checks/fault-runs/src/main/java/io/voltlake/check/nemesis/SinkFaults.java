package io.voltlake.check.nemesis;

import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.cluster.Waiting;
import io.voltlake.check.nemesis.Nemesis.Damage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** The faults that strike the daemons. They aim at the writer, since a standby does nothing. */
public final class SinkFaults {
  private static final Duration ELECTION_LIMIT = Duration.ofMinutes(2);

  private final List<DaemonProcess> daemons;
  private final Consumer<String> surprises;

  /** {@code surprises} is told of events that no injected fault caused. */
  public SinkFaults(List<DaemonProcess> daemons, Consumer<String> surprises) {
    this.daemons = daemons;
    this.surprises = surprises;
  }

  public Damage kill(RandomGenerator random) {
    DaemonProcess writer = writer();
    boolean all = random.nextInt(4) == 0;
    List<DaemonProcess> victims = all ? daemons : List.of(writer);
    victims.forEach(DaemonProcess::kill);
    return new Damage(
        "kill -9 of " + (all ? "every daemon" : "the writer, " + name(writer)),
        () -> {
          victims.forEach(DaemonProcess::launch);
          victims.forEach(DaemonProcess::awaitHealthy);
        });
  }

  /** A pause longer than the lease leaves a zombie that still believes it is the writer. */
  public Damage pause() {
    DaemonProcess writer = writer();
    writer.process().pause();
    return new Damage("SIGSTOP of the writer, " + name(writer), writer.process()::resume);
  }

  /** Starts again each daemon that has stopped, as a service supervisor would. */
  public void repair() {
    for (DaemonProcess daemon : daemons) {
      if (!daemon.isAlive()) {
        int code = daemon.process().awaitExit(Duration.ZERO);
        surprises.accept(name(daemon) + " stopped by itself, with code " + code);
        daemon.start();
      }
    }
  }

  private DaemonProcess writer() {
    Instant end = Instant.now().plus(ELECTION_LIMIT);
    while (Instant.now().isBefore(end)) {
      repair();
      for (DaemonProcess daemon : daemons) {
        if (daemon.isWriter()) {
          return daemon;
        }
      }
      Waiting.pause(Duration.ofMillis(500));
    }
    throw new ClusterException(
        "no daemon became the writer in " + ELECTION_LIMIT.toSeconds() + " s");
  }

  private String name(DaemonProcess daemon) {
    return "daemon-" + daemons.indexOf(daemon);
  }
}
