package io.voltlake.check.run;

import io.voltlake.check.bank.BankObserver;
import io.voltlake.check.nemesis.FaultKind;
import io.voltlake.check.pipeline.Route;
import io.voltlake.check.workload.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What a run is to do.
 *
 * @param cycles how often each fault must strike, even if that takes longer than {@code time}
 * @param rate transactions a second, over all workloads
 * @param settings the daemons' settings that differ from a run's usual ones
 */
record Plan(
    boolean bank,
    Set<FaultKind> faults,
    Duration time,
    int cycles,
    long seed,
    int rate,
    Route route,
    boolean minio,
    boolean azurite,
    Map<String, String> settings) {

  /** Maintenance runs every few seconds, so that faults strike in the middle of it. */
  private static final Map<String, String> FREQUENT_MAINTENANCE =
      Map.of(
          "writer.lease",
          "3s",
          "compaction.min.files",
          "4",
          "checkpoint.interval",
          "10",
          "vacuum.interval",
          "5s",
          "retention.files",
          "30s",
          "retention.log",
          "30s");

  /** This edition of VoltDB exports two streams, and the bank needs both. */
  static List<Workload> workloads(boolean bank) {
    return bank ? List.of(Workload.BANK) : List.of(Workload.EXPLICIT, Workload.IMPLICIT);
  }

  Map<String, String> daemonSettings() {
    Map<String, String> all = new TreeMap<>(FREQUENT_MAINTENANCE);
    if (bank) {
      all.putAll(BankObserver.SETTINGS);
    }
    all.putAll(settings);
    return all;
  }

  /** The arguments of {@code voltlake-check} that repeat this plan. */
  List<String> arguments() {
    String names = faults.stream().sorted().map(FaultKind::label).collect(Collectors.joining(","));
    List<String> words = new ArrayList<>(List.of("run"));
    if (bank) {
      words.add("--bank");
    }
    words.addAll(List.of("--faults", names.isEmpty() ? "none" : names));
    words.addAll(List.of("--time", time.toSeconds() + "s", "--cycles", "" + cycles));
    words.addAll(List.of("--seed", "" + seed, "--rate", "" + rate));
    if (route == Route.KAFKA) {
      words.addAll(List.of("--route", "kafka"));
    }
    if (minio) {
      words.add("--minio");
    }
    if (azurite) {
      words.add("--azurite");
    }
    settings.forEach((key, value) -> words.addAll(List.of("--set", key + "=" + value)));
    return words;
  }
}
