package io.voltlake.sink.simulation;

import io.voltlake.sink.commit.Role;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.lake.LakePresence;
import io.voltlake.sink.lake.LakeSettings;
import io.voltlake.sink.lake.Lease;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Daemons that compete for the lease, and are started again when they die. */
final class Daemons implements Actor {
  /** The lake of a daemon that holds the lease, or thinks so. */
  record Writer(SimulatedProcess process, Role.Owner role, Lake lake) {}

  private static final int COUNT = 2;

  private final World world;
  private final List<Writer> writers = new ArrayList<>();

  Daemons(World world) {
    this.world = world;
  }

  @Override
  public void start() {
    for (int number = 0; number < COUNT; number++) {
      String name = "daemon " + number;
      world.repeat(
          500,
          () -> {
            SimulatedProcess process = new SimulatedProcess(world, name);
            process.run(new Daemon(process)::serve);
          });
    }
  }

  /** One of the daemons that would take a block now. There can be several. */
  Optional<Writer> anyWriter() {
    writers.removeIf(writer -> !writer.process().isAlive());
    List<Writer> awake = writers.stream().filter(each -> !each.process().isPaused()).toList();
    return awake.isEmpty()
        ? Optional.empty()
        : Optional.of(awake.get(world.random.nextInt(awake.size())));
  }

  boolean isWriter(Writer writer) {
    return writers.contains(writer);
  }

  /** The loop of the real daemon, without its sockets. */
  private final class Daemon {
    private final SimulatedProcess process;
    private final Lease lease;
    private final LakePresence presence;
    private Writer writer;
    private long outrankedBy;

    Daemon(SimulatedProcess process) {
      this.process = process;
      this.presence = new LakePresence(process.store(0));
      this.lease =
          new Lease(
              process.store(0),
              world.settings.get(LakeSettings.LEASE),
              process.name(),
              process::nanos);
    }

    void serve() {
      while (process.isAlive()) {
        lease.outrankedBy(outrankedBy);
        boolean busy = writer != null && writer.lake().isBusy();
        world.tolerateFaults(() -> lease.step(busy, Optional.of(presence)));
        Optional<Role.Owner> role = lease.held();
        if (writer != null && !role.equals(Optional.of(writer.role()))) {
          world.count("a writer was deposed");
          writers.remove(writer);
          writer.lake().close();
          writer = null;
        }
        if (writer == null && role.isPresent()) {
          Lake lake = process.open(role.get(), epoch -> outrankedBy = Math.max(outrankedBy, epoch));
          writer = new Writer(process, role.get(), lake);
          writers.add(writer);
        }
        world.scheduler.pass(lease.pace().toMillis());
      }
    }
  }
}
