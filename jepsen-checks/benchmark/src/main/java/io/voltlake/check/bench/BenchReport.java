package io.voltlake.check.bench;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.management.OperatingSystemMXBean;
import io.voltlake.check.check.Report;
import io.voltlake.check.check.Validity;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The benchmark's results. Targets are for the full size, so a smaller run is not held to them. */
record BenchReport(double scale, List<CaseResult> cases) implements Report {
  private static final String ROW = "  %-28s %12s %12s %12s  %s";

  @Override
  public Validity validity() {
    return cases.stream().map(CaseResult::validity).reduce(Validity.VALID, Validity::and);
  }

  @Override
  public ObjectNode toJson() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.set("valid", validity().json());
    ObjectNode all = json.put("machine", machine()).put("scale", scale).putObject("cases");
    for (CaseResult result : cases) {
      ObjectNode one = all.putObject(result.measured().name());
      one.set("valid", result.validity().json());
      result.problem().ifPresent(problem -> one.put("problem", problem));
      ObjectNode figures = one.putObject("figures");
      result
          .figures()
          .forEach((name, samples) -> describe(result, name, samples, figures.putObject(name)));
    }
    return json;
  }

  @Override
  public String toText() {
    List<String> lines = new ArrayList<>(List.of(machine() + "; scale " + scale));
    for (CaseResult result : cases) {
      lines.add("");
      lines.add(result.measured().name() + ", " + result.repeats().size() + " run(s)");
      result.problem().ifPresent(problem -> lines.add("  FAILED: " + problem));
      lines.add(ROW.formatted("", "median", "least", "most", "target"));
      result.figures().forEach((name, samples) -> lines.add(row(result, name, samples)));
    }
    return String.join("\n", lines) + "\n";
  }

  private void describe(CaseResult result, String name, Samples samples, ObjectNode json) {
    json.put("median", samples.median());
    ArrayNode runs = json.putArray("runs");
    result.repeats().forEach(repeat -> runs.add(repeat.get(name)));
    Optional<Target> target = result.target(name);
    if (target.isPresent()) {
      json.put(target.get().isFloor() ? "atLeast" : "atMost", target.get().bound());
      if (scale >= 1) {
        json.put("met", target.get().isMetBy(samples.median()));
      }
    }
  }

  private String row(CaseResult result, String name, Samples samples) {
    return ROW.formatted(
            name,
            number(samples.median()),
            number(samples.percentile(0)),
            number(samples.percentile(100)),
            result.target(name).map(target -> judge(target, samples.median())).orElse(""))
        .stripTrailing();
  }

  private String judge(Target target, double median) {
    String bound = (target.isFloor() ? "at least " : "at most ") + number(target.bound());
    if (scale < 1) {
      return bound + " at scale 1";
    }
    return bound + (target.isMetBy(median) ? ": met" : ": MISSED");
  }

  private static String number(double value) {
    return String.format(Locale.ROOT, Math.abs(value) >= 100 ? "%,.0f" : "%.2f", value);
  }

  private static String machine() {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return "%s %s, %d cores, %d GB, Java %s"
        .formatted(
            system.getName(),
            system.getArch(),
            system.getAvailableProcessors(),
            Math.round(system.getTotalMemorySize() / 1e9),
            System.getProperty("java.version"));
  }
}
