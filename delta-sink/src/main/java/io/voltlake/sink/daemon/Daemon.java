package io.voltlake.sink.daemon;

import io.voltlake.sink.admin.Admin;
import io.voltlake.sink.admin.Monitor;
import io.voltlake.sink.commit.Role;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.kafka.KafkaRoute;
import io.voltlake.sink.lake.LakeSettings;
import io.voltlake.sink.lake.Lease;
import io.voltlake.sink.server.BlockServer;
import io.voltlake.sink.storage.ObjectStore;
import io.voltlake.sink.storage.StorageSettings;
import io.voltlake.sink.storage.Stores;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves as a standby, and as the writer whenever it holds the lease. */
public final class Daemon {
  private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);
  private static final long WHILE_CLAIMING_MILLIS = 20;
  private static final Duration REPEAT_FAILURE = Duration.ofMinutes(1);

  private final Settings settings;
  private final CountDownLatch stop = new CountDownLatch(1);
  private final WriterOnlySink sink = new WriterOnlySink();
  private @Nullable Term term;
  private Instant nextFailureLine = Instant.MIN;

  public Daemon(Settings settings) {
    this.settings = settings;
  }

  /** Makes {@link #run} finish the commits in hand, hand the lease on and return. */
  public void stop() {
    stop.countDown();
  }

  public void run() throws IOException, InterruptedException {
    LakeSettings.check(settings);
    KafkaRoute.check(settings);
    String location = settings.get(StorageSettings.LAKE_URI);
    try (Admin admin = Admin.start(settings);
        BlockServer server = BlockServer.start(settings, admin.monitor().watch(sink))) {
      LOG.info(
          "Listening for connectors on {} and for HTTP on {}",
          show(server.address()),
          show(admin.address()));
      do {
        Optional<ObjectStore> store = tryStore(location);
        if (store.isPresent()) {
          try (ObjectStore opened = store.get()) {
            serve(opened, server, admin.monitor());
          }
        }
      } while (!stop.await(1, TimeUnit.SECONDS));
    }
  }

  private Optional<ObjectStore> tryStore(String location) {
    try {
      return Optional.of(Stores.openForWriting(location, settings));
    } catch (IOException away) {
      complain("Waiting for the lake", away);
      return Optional.empty();
    }
  }

  private void serve(ObjectStore store, BlockServer server, Monitor monitor)
      throws IOException, InterruptedException {
    Lease lease =
        new Lease(
            store, settings.get(LakeSettings.LEASE), seat(server.address()), System::nanoTime);
    try {
      long announced = 0;
      do {
        follow(lease, store, monitor);
        if (term == null && lease.newestEpoch() != announced) {
          announced = lease.newestEpoch();
          monitor.becameStandby(announced);
          LOG.info(
              "Standby for {}: another daemon is the writer, with epoch {}",
              store.uri(""),
              announced);
        }
      } while (!stop.await(
          term == null || term.isAnnounced() ? lease.pace().toMillis() : WHILE_CLAIMING_MILLIS,
          TimeUnit.MILLISECONDS));
      server.close();
    } finally {
      endTerm(monitor);
      try {
        lease.release();
      } catch (IOException away) {
        LOG.warn("A standby must wait for the lease to run out: {}", away.getMessage());
      }
    }
    LOG.info("Stopped");
  }

  /** Takes one step of the lease, and starts or ends a term to match. */
  private void follow(Lease lease, ObjectStore store, Monitor monitor) throws IOException {
    if (term != null) {
      lease.outrankedBy(term.outrankedBy());
    }
    try {
      lease.step();
      nextFailureLine = Instant.MIN;
    } catch (IOException away) {
      complain("Cannot reach the lease", away);
    }
    Optional<Role.Owner> role = lease.held();
    if (term != null && !role.equals(Optional.of(term.role()))) {
      LOG.warn("No longer the writer: epoch {} is over", term.role().epoch());
      endTerm(monitor);
    }
    if (term == null && role.isPresent()) {
      term = new Term(settings, store, role.get(), monitor);
      sink.set(Optional.of(term.sink()));
    }
    if (term != null && term.announce()) {
      LOG.info("Writer of {}, with epoch {}", store.uri(""), term.role().epoch());
    }
  }

  private void endTerm(Monitor monitor) {
    if (term != null) {
      sink.set(Optional.empty());
      monitor.becameStandby(term.role().epoch());
      term.close();
      term = null;
    }
  }

  private void complain(String doing, IOException cause) {
    if (Instant.now().isAfter(nextFailureLine)) {
      nextFailureLine = Instant.now().plus(REPEAT_FAILURE);
      LOG.error("{}: {}", doing, cause.getMessage());
    }
  }

  /** A port, in a network namespace, of one boot of a kernel. Elsewhere than Linux, no one's. */
  private static String seat(InetSocketAddress listening) {
    try {
      String boot = Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
      return show(listening)
          + " "
          + Files.readSymbolicLink(Path.of("/proc/self/ns/net"))
          + " "
          + boot;
    } catch (IOException notLinux) {
      return show(listening) + " " + UUID.randomUUID();
    }
  }

  private static String show(InetSocketAddress address) {
    return address.getAddress().getHostAddress() + ":" + address.getPort();
  }
}
