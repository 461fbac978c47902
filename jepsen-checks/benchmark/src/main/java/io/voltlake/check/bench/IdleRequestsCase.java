package io.voltlake.check.bench;

import io.voltlake.check.cluster.Waiting;
import io.voltlake.check.minio.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What a writer and its standby ask of the store while no row comes for any of many tables. The
 * writer takes cuts of a real VoltDB, and keeps a mirror.
 */
final class IdleRequestsCase extends BenchCase {
  private static final long TABLES = 50;
  private static final long ACCOUNTS = 1000;

  /** For the writer to record its last commits and to say that it is idle. */
  private static final Duration SETTLING = Duration.ofSeconds(20);

  /** The rarest of the regular requests come once in this time. */
  private static final Duration MEASURED = Duration.ofMinutes(1);

  IdleRequestsCase() {
    super("requests-idle", Target.atMost("requests_per_s", 1), Target.atLeast("cuts", 1));
  }

  @Override
  Figures run(Trial trial) throws IOException {
    try (CountedStore store = new CountedStore(trial);
        BenchLake writer = store.daemon(trial).start();
        BenchVolt volt = MirroredVolt.start(writer, trial, ACCOUNTS);
        BenchLake standby = store.daemon(trial.side("standby"))) {
      Map<String, String> settings =
          Map.of("volt.servers", volt.address(), "stream." + MirrorFeed.TABLE + ".mirror", "true");
      writer.daemon().process().terminate();
      writer.set(settings).start();
      standby.set(settings).launch();
      List<WireFeed> feeds = WireFeed.many(trial.count(TABLES));
      feeds.forEach(feed -> feed.send(writer, 1, 1, new Samples()));
      writer
          .daemon()
          .process()
          .await("load the mirror", Duration.ofMinutes(2), () -> isMirrored(writer));
      standby.daemon().awaitHealthy();
      Waiting.pause(SETTLING);
      long cuts = writer.cuts();
      CountedStore.Count count = store.count(Request.any());
      Stopwatch idle = Stopwatch.start();
      Waiting.pause(trial.time(MEASURED));
      Figures figures = count.per("s", idle.seconds(), new Figures());
      figures.put("cuts", (double) (writer.cuts() - cuts));
      standby.daemon().awaitHealthy(); // One that had died would have cost nothing.
      feeds.forEach(feed -> feed.requireExactlyOnce(writer));
      return figures;
    }
  }

  private static boolean isMirrored(BenchLake lake) {
    return lake.table(MirrorFeed.MIRROR)
        .find()
        .filter(table -> table.count() == ACCOUNTS)
        .isPresent();
  }
}
