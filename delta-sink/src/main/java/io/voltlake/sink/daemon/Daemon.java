package io.voltlake.sink.daemon;

import io.voltlake.sink.admin.Admin;
import io.voltlake.sink.admin.Monitor;
import io.voltlake.sink.commit.Role;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.kafka.KafkaRoute;
import io.voltlake.sink.lake.LakePresence;
import io.voltlake.sink.lake.LakeSettings;
import io.voltlake.sink.lake.Lease;
import io.voltlake.sink.server.BlockServer;
import io.voltlake.sink.storage.ObjectStore;
import io.voltlake.sink.storage.StorageSettings;
import io.voltlake.sink.storage.Stores;
import io.voltlake.sink.volt.VoltSettings;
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
  private @Nullable ActiveWriter writer;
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
    VoltSettings.check(settings);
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
      logFailure("Waiting for the lake", away);
      return Optional.empty();
    }
  }

  private void serve(ObjectStore store, BlockServer server, Monitor monitor)
      throws IOException, InterruptedException {
    Lease lease =
        new Lease(
            store,
            settings.get(LakeSettings.LEASE),
            listenerId(server.address()),
            System::nanoTime);
    try {
      LakePresence presence = new LakePresence(store);
      long announced = 0;
      do {
        boolean reached = stepLease(lease, presence, store, monitor);
        if (reached && writer == null && lease.newestEpoch() > announced) {
          announced = lease.newestEpoch();
          monitor.becameStandby(announced);
          LOG.info(
              "Standby for {}: another daemon is the writer, with epoch {}",
              store.uri(""),
              announced);
        }
      } while (!stop.await(
          writer == null || writer.isAnnounced() ? lease.pace().toMillis() : WHILE_CLAIMING_MILLIS,
          TimeUnit.MILLISECONDS));
      server.close();
    } finally {
      stopWriting(monitor);
      try {
        lease.release();
      } catch (IOException away) {
        LOG.warn("A standby must wait for the lease to run out: {}", away.getMessage());
      }
    }
    LOG.info("Stopped");
  }

  /**
   * Takes one step of the lease, and starts or stops writing to match. False if the store failed.
   */
  private boolean stepLease(Lease lease, LakePresence presence, ObjectStore store, Monitor monitor)
      throws IOException {
    if (writer != null) {
      lease.outrankedBy(writer.outrankedBy());
    }
    boolean reached = false;
    try {
      lease.step(writer == null ? sink.wasAsked() : writer.isBusy(), Optional.of(presence));
      reached = true;
      sink.setStoreFailure(Optional.empty());
    } catch (IOException away) {
      logFailure("Cannot reach the lease", away);
    }
    Optional<Role.Owner> role = lease.held();
    if (writer != null && !role.equals(Optional.of(writer.role()))) {
      LOG.warn("No longer the writer: epoch {} is over", writer.role().epoch());
      stopWriting(monitor);
    }
    if (writer == null && role.isPresent()) {
      writer = new ActiveWriter(settings, store, role.get(), monitor);
      sink.set(Optional.of(writer.sink()));
    }
    if (writer != null && writer.announce()) {
      LOG.info("Writer of {}, with epoch {}", store.uri(""), writer.role().epoch());
    }
    return reached;
  }

  private void stopWriting(Monitor monitor) {
    if (writer != null) {
      sink.set(Optional.empty());
      monitor.becameStandby(writer.role().epoch());
      writer.close();
      writer = null;
    }
  }

  private void logFailure(String doing, IOException cause) {
    sink.setStoreFailure(Optional.ofNullable(cause.getMessage()));
    if (Instant.now().isAfter(nextFailureLine)) {
      nextFailureLine = Instant.now().plus(REPEAT_FAILURE);
      LOG.error("{}: {}", doing, cause.getMessage());
    }
  }

  /**
   * Identifies the socket that we listen on: its address, network namespace and kernel boot. Only
   * one process can hold it, so a lease with our own id belongs to a dead daemon, and we may take
   * over at once. Outside Linux the id is random.
   */
  private static String listenerId(InetSocketAddress listening) {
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
