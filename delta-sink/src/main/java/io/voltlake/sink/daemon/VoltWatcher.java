package io.voltlake.sink.daemon;

import io.voltlake.connector.wire.DaemonThreads;
import io.voltlake.sink.admin.Monitor;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.kafka.TopicEnds;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.volt.VoltDatabase;
import io.voltlake.sink.volt.VoltSettings;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The writer's use of the connection to VoltDB. One thread watches the backlog and another makes
 * cuts, so that the backlog is still shown while the store hangs.
 */
final class VoltWatcher implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(VoltWatcher.class);
  private static final long POLL_MILLIS = 1000;

  private final VoltDatabase volt;
  private final Monitor monitor;
  private final Predicate<String> included;
  private final ExecutorService threads =
      Executors.newFixedThreadPool(2, DaemonThreads.named("voltlake-volt"));

  /** Starts both. {@code fenced} runs if another process has claimed the cuts table. */
  VoltWatcher(Settings settings, Lake streams, Lake owner, Monitor monitor, Runnable fenced) {
    this.volt = new VoltDatabase(settings);
    this.monitor = monitor;
    this.included = stream -> settings.forStream(stream).get(VoltSettings.CUT_INCLUDE);
    threads.execute(this::watchBacklog);
    if (VoltSettings.takesCuts(settings)) {
      Duration interval = settings.get(VoltSettings.CUT_INTERVAL);
      threads.execute(
          () -> {
            try (TopicEnds topics = new TopicEnds(settings)) {
              CutTables tables = new CutTables(streams, owner, volt::catalog, topics::of);
              new CutLoop(interval, volt, tables, included, monitor, fenced).run();
            }
          });
    }
  }

  private void watchBacklog() {
    boolean failing = false;
    try {
      while (!threads.isShutdown()) {
        try {
          monitor.voltAnswered(volt.statistics().only(included));
          if (failing) {
            LOG.info("VoltDB answers again");
          }
          failing = false;
        } catch (IOException | RuntimeException e) {
          if (!failing && !threads.isShutdown()) {
            LOG.warn("No backlog or cuts until VoltDB answers: {}", e.getMessage());
          }
          failing = true;
          monitor.voltFailed(String.valueOf(e.getMessage()));
        }
        Thread.sleep(POLL_MILLIS);
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
    try {
      threads.awaitTermination(2, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    volt.close();
  }
}
