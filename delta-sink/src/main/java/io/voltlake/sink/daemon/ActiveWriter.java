package io.voltlake.sink.daemon;

import io.voltlake.sink.admin.Monitor;
import io.voltlake.sink.commit.Role;
import io.voltlake.sink.commit.Sink;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.kafka.KafkaRoute;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.mirror.Mirrors;
import io.voltlake.sink.storage.ObjectStore;
import io.voltlake.sink.volt.VoltSettings;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The lake, the Kafka route, cuts and mirrors, for as long as this daemon holds the lease with one
 * epoch.
 */
final class ActiveWriter implements Closeable {
  private final Role.Owner role;
  private final Lake lake;
  private final Settings settings;
  private final Monitor monitor;
  private @Nullable KafkaRoute kafka;
  private @Nullable VoltWatcher volt;
  private Optional<Mirrors> mirrors = Optional.empty();
  private final AtomicLong outrankedBy = new AtomicLong();

  ActiveWriter(Settings settings, ObjectStore store, Role.Owner role, Monitor monitor) {
    this.role = role;
    this.settings = settings;
    this.monitor = monitor;
    this.lake =
        Lake.owner(
            settings,
            store,
            role,
            monitor,
            epoch -> outrankedBy.accumulateAndGet(epoch, Math::max));
  }

  /**
   * Reports this daemon as the writer and starts reading Kafka, once the tables are claimed. True
   * if that happened in this call.
   */
  boolean announce() throws IOException {
    if (isAnnounced() || !lake.hasClaimed()) {
      return false;
    }
    monitor.becameWriter(role.epoch());
    kafka = KafkaRoute.start(settings, monitor.watch(lake), monitor::sourceHealth);
    if (VoltSettings.isConnected(settings)) {
      // The lake itself tells the daemon when a table is fenced off.
      volt = new VoltWatcher(settings, lake, lake, monitor, () -> {});
    }
    mirrors = Mirrors.ofLake(settings, lake, monitor::newestCut, monitor::mirror);
    return true;
  }

  boolean isAnnounced() {
    return kafka != null;
  }

  boolean isBusy() {
    return lake.isBusy();
  }

  Role.Owner role() {
    return role;
  }

  Sink sink() {
    return lake;
  }

  /** The highest epoch by which a table has fenced us off, or 0. */
  long outrankedBy() {
    return outrankedBy.get();
  }

  @Override
  public void close() {
    mirrors.ifPresent(Mirrors::close);
    if (volt != null) {
      volt.close();
    }
    if (kafka != null) {
      kafka.close();
    }
    lake.close();
  }
}
