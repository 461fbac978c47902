package io.voltlake.check.run;

import io.voltlake.check.nemesis.FaultKind;
import io.voltlake.check.pipeline.Route;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that make a {@link Plan}. */
final class PlanOptions {
  /** Heap that the judge needs for each transaction of a run. */
  private static final long BYTES_PER_TRANSACTION = 2048;

  @Option(
      names = "--bank",
      description = "Run transfers between accounts, and also judge every cut and the mirror.")
  boolean bank;

  @Option(
      names = "--faults",
      paramLabel = "LIST",
      split = ",",
      defaultValue = "kill-node,kill-sink",
      description =
          "Any of kill-node, crash-cluster, partition, kill-sink, pause-sink, store-outage and"
              + " kill-broker; or all, or none. Default: ${DEFAULT-VALUE}.")
  List<String> faults;

  @Option(
      names = "--time",
      paramLabel = "DURATION",
      defaultValue = "60s",
      description = "How long to run the load, such as 90s or 10m. Default: ${DEFAULT-VALUE}.")
  Duration time;

  @Option(
      names = "--cycles",
      paramLabel = "N",
      defaultValue = "1",
      description = "Go on past --time until each fault has struck N times. Default: 1.")
  int cycles;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Fixes the schedule and the data. Default: random.")
  @Nullable Long seed;

  @Option(
      names = "--rate",
      paramLabel = "N",
      defaultValue = "100",
      description = "Transactions a second, of two rows each. Default: ${DEFAULT-VALUE}.")
  int rate;

  @Option(
      names = "--route",
      paramLabel = "ROUTE",
      description = "direct (the default) or kafka, which kill-broker implies.")
  @Nullable String route;

  @Option(names = "--minio", description = "Keep the lake in a MinIO, which store-outage implies.")
  boolean minio;

  @Option(names = "--azurite", description = "Keep the lake in Azurite, Azure's emulator, instead.")
  boolean azurite;

  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A setting for the daemons.")
  Map<String, String> settings = new TreeMap<>();

  @Spec(Spec.Target.MIXEE)
  CommandSpec spec;

  Plan plan() {
    Set<FaultKind> chosen = chosenFaults();
    if (rate < 1 || cycles < 0) {
      throw wrong("--rate must be at least 1, and --cycles at least 0");
    }
    if (minio && azurite) {
      throw wrong("choose one of --minio and --azurite");
    }
    long most = Runtime.getRuntime().maxMemory() / BYTES_PER_TRANSACTION;
    if (time.toSeconds() > most / rate) {
      throw wrong(
          "this heap can judge "
              + most
              + " transactions: lower --rate or --time, or raise -Xmx in JAVA_OPTS");
    }
    return new Plan(
        bank,
        chosen,
        time,
        cycles,
        seed == null ? ThreadLocalRandom.current().nextInt(1_000_000) : seed,
        rate,
        chosenRoute(chosen.contains(FaultKind.KILL_BROKER)),
        minio || (!azurite && chosen.contains(FaultKind.STORE_OUTAGE)),
        azurite,
        settings);
  }

  private Set<FaultKind> chosenFaults() {
    Map<String, FaultKind> known = new LinkedHashMap<>();
    Stream.of(FaultKind.values()).forEach(fault -> known.put(fault.label(), fault));
    Set<FaultKind> chosen = new TreeSet<>();
    for (String name : faults.stream().map(String::strip).toList()) {
      if (name.equals("all")) {
        known.values().stream()
            .filter(fault -> fault != FaultKind.KILL_BROKER || "kafka".equals(route))
            .forEach(chosen::add);
      } else if (known.containsKey(name)) {
        chosen.add(known.get(name));
      } else if (!name.equals("none")) {
        throw wrong(
            "there is no fault '" + name + "'. Choose from " + String.join(", ", known.keySet()));
      }
    }
    return chosen;
  }

  private Route chosenRoute(boolean needsBroker) {
    if ("kafka".equals(route) || (route == null && needsBroker)) {
      return Route.KAFKA;
    }
    if (route != null && !route.equals("direct")) {
      throw wrong("--route is direct or kafka, not '" + route + "'");
    }
    if (needsBroker) {
      throw wrong("the fault kill-broker needs --route kafka");
    }
    return Route.DIRECT;
  }

  private ParameterException wrong(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
