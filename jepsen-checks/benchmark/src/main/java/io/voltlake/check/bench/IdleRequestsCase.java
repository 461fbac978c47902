package io.voltlake.check.bench;

import io.voltlake.check.cluster.Waiting;
import io.voltlake.check.minio.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** What a writer and its standby ask of the store while no row comes for any of many tables. */
final class IdleRequestsCase extends BenchCase {
  private static final long TABLES = 50;

  /** For the writer to record its last commits and to say that it is idle. */
  private static final Duration SETTLING = Duration.ofSeconds(20);

  /** The rarest of the regular requests come once in this time. */
  private static final Duration MEASURED = Duration.ofMinutes(1);

  IdleRequestsCase() {
    super("requests-idle", Target.atMost("requests_per_s", 1));
  }

  @Override
  Figures run(Trial trial) throws IOException {
    try (CountedStore store = new CountedStore(trial);
        BenchLake writer = store.daemon(trial).start();
        BenchLake standby = store.daemon(trial.side("standby")).launch()) {
      List<WireFeed> feeds = WireFeed.many(trial.count(TABLES));
      feeds.forEach(feed -> feed.send(writer, 1, 1, new Samples()));
      standby.daemon().awaitHealthy();
      Waiting.pause(SETTLING);
      CountedStore.Count count = store.count(Request.any());
      Stopwatch idle = Stopwatch.start();
      Waiting.pause(trial.time(MEASURED));
      Figures figures = count.per("s", idle.seconds(), new Figures());
      standby.daemon().awaitHealthy(); // One that had died would have cost nothing.
      feeds.forEach(feed -> feed.requireExactlyOnce(writer));
      return figures;
    }
  }
}
