package io.voltlake.sink.daemon;

import io.voltlake.sink.admin.Admin;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.kafka.KafkaRoute;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.volt.VoltSettings;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import org.slf4j.LoggerFactory;

/** Publishes cuts for a lake that Kafka Connect writes. It claims only the cuts table. */
public final class CutPublisher {
  private CutPublisher() {}

  /** Runs until another process takes the cuts table, which is then the failure. */
  @SuppressWarnings("try") // The watcher has only to run.
  public static void run(Settings settings) throws IOException, InterruptedException {
    if (!VoltSettings.takesCuts(settings)) {
      throw new SettingsException("cuts need volt.servers, and a cut.interval above 0s");
    } else if (!KafkaRoute.isOn(settings)) {
      throw new SettingsException(
          "kafka.bootstrap.servers is not set. Cuts must see where the topics end, to tell late rows from lost ones.");
    }
    VoltSettings.check(settings);
    CountDownLatch fenced = new CountDownLatch(1);
    try (Admin admin = Admin.start(settings);
        Lake streams = Lake.guest(settings);
        Lake owner = Lake.claiming(settings)) {
      admin.monitor().becameWriter(0);
      try (VoltWatcher watcher =
          new VoltWatcher(settings, streams, owner, admin.monitor(), fenced::countDown)) {
        LoggerFactory.getLogger(CutPublisher.class)
            .info("Publishing cuts, with HTTP on port {}", admin.address().getPort());
        fenced.await();
      }
    }
    throw new IOException(
        "another process now publishes this lake's cuts. Run one 'voltlake cuts', and none beside a daemon.");
  }
}
