package io.voltlake.check.bench;

import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.cluster.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The first load of a mirror with no limit, and what a sync at the default rate costs VoltDB. */
final class MirrorLoadCase extends BenchCase {
  private static final long ROWS = 5_000_000;
  private static final Duration WARM_UP = Duration.ofSeconds(10);
  private static final Duration WINDOW = Duration.ofSeconds(2);
  private static final int WINDOWS = 8;

  MirrorLoadCase() {
    super("mirror-load", Target.atLeast("rows_per_s", 200_000), Target.atLeast("kept", 0.9));
  }

  @Override
  Figures run(Trial trial) {
    long rows = trial.count(ROWS);
    try (BenchLake lake = BenchLake.onDisk(trial).start();
        BenchVolt volt = MirroredVolt.start(lake, trial, rows)) {
      Figures figures =
          new Figures()
              .put("rows_per_s", rows / MirroredVolt.load(lake, volt, rows))
              .put("daemon", lake.usage());
      lake.daemon().process().terminate();
      lake.set(Map.of("stream.accounts.mirror", "false", "cut.interval", "10s")).start();
      return throttled(trial, volt, rows, figures)
          .ratio("kept", "syncing.tx_per_s", "alone.tx_per_s");
    }
  }

  /** The sync is stopped and continued in turn, so that a drift in the machine's speed cancels. */
  private static Figures throttled(Trial trial, BenchVolt volt, long rows, Figures figures) {
    List<String> arguments =
        new ArrayList<>(List.of("sync", "--set=lake.uri=" + trial.directory().resolve("lake")));
    MirroredVolt.settings(volt)
        .forEach((key, value) -> arguments.add("--set=" + key + "=" + value));
    try (Inserts updates = MirroredVolt.updates(volt, rows);
        Child sync =
            Child.start(
                "sync",
                trial.directory().resolve("sync.log"),
                Installation.command("voltlake", arguments))) {
      sync.awaitLine("rows read", Duration.ofMinutes(2));
      updates.start(Inserts.FLAT_OUT);
      Waiting.pause(trial.time(WARM_UP));
      double syncing = 0;
      double alone = 0;
      for (int window = 0; window < WINDOWS; window++) {
        syncing += rate(updates) / WINDOWS;
        sync.pause();
        alone += rate(updates) / WINDOWS;
        sync.resume();
      }
      if (!sync.isAlive()) {
        throw new ClusterException(
            "the sync ended before the measurement did; use a larger --scale");
      }
      updates.stop();
      return figures.put("syncing.tx_per_s", syncing).put("alone.tx_per_s", alone);
    }
  }

  private static double rate(Inserts updates) {
    long before = updates.confirmed();
    Stopwatch window = Stopwatch.start();
    Waiting.pause(WINDOW);
    return (updates.confirmed() - before) / window.seconds();
  }
}
