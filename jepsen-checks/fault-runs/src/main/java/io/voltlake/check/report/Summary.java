package io.voltlake.check.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.check.blame.Finding;
import io.voltlake.check.blame.Party;
import io.voltlake.check.check.Anomaly;
import io.voltlake.check.check.Validity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run's result as text and as JSON. */
public final class Summary {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Summary() {}

  public static String text(RunResult result) {
    List<String> lines = new ArrayList<>();
    lines.add(result.validity() + ". " + result.headline());
    lines.add("faults: " + faults(result.chronicle()));
    result.streams().forEach(stream -> lines.add(stream.stream() + ": " + list(stream.totals())));
    Map<String, Long> counts = new LinkedHashMap<>();
    Stream.of(Anomaly.values()).forEach(kind -> counts.put(name(kind), result.count(kind)));
    lines.add("anomalies: " + list(counts));
    for (RunResult.Group group : result.groups()) {
      lines.add(
          "  %s %s in %s: %s (first id %s)"
              .formatted(
                  number(group.findings().size()),
                  name(group.anomaly()),
                  group.stream(),
                  group.cause().text(),
                  group.first().get(0).id()));
    }
    result.defects().forEach(defect -> lines.add("defect: " + defect));
    result.doubts().forEach(doubt -> lines.add("doubt: " + doubt));
    result.chronicle().surprises().forEach(surprise -> lines.add("unplanned: " + surprise));
    return String.join("\n", lines);
  }

  public static ObjectNode json(RunResult result) {
    ObjectNode json = verdict(result.validity(), result::count);
    json.put("summary", result.headline()).put("command", result.chronicle().command());
    for (Party party : List.of(Party.SINK, Party.VOLTDB)) {
      json.set(name(party), verdict(result.validity(party), kind -> result.count(kind, party)));
    }
    json.put("seconds", seconds(result.chronicle()));
    ObjectNode cycles = json.putObject("cycles");
    result.chronicle().cycleCounts().forEach((fault, count) -> cycles.put(fault.label(), count));
    ObjectNode streams = json.putObject("streams");
    result.streams().forEach(each -> streams.set(each.stream(), JSON.valueToTree(each.totals())));
    ArrayNode anomalies = json.putArray("anomalies");
    for (RunResult.Group group : result.groups()) {
      anomalies
          .addObject()
          .put("stream", group.stream())
          .put("anomaly", name(group.anomaly()))
          .put("whose", name(group.cause().party()))
          .put("cause", group.cause().text())
          .put("count", group.findings().size())
          .set("first", JSON.valueToTree(group.first().stream().map(Finding::id).toList()));
    }
    json.set("defects", JSON.valueToTree(result.defects()));
    json.set("doubts", JSON.valueToTree(result.doubts()));
    json.set("unplanned", JSON.valueToTree(result.chronicle().surprises()));
    return json;
  }

  private static ObjectNode verdict(Validity validity, ToLongFunction<Anomaly> count) {
    ObjectNode json = JSON.createObjectNode();
    json.set("valid", validity.json());
    Stream.of(Anomaly.values()).forEach(kind -> json.put(name(kind), count.applyAsLong(kind)));
    return json;
  }

  static String faults(Chronicle chronicle) {
    Map<String, Long> counts = new LinkedHashMap<>();
    chronicle.cycleCounts().forEach((fault, count) -> counts.put(fault.label(), count));
    return (counts.isEmpty() ? "none" : list(counts)) + " in " + seconds(chronicle) + " s";
  }

  static String name(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }

  static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  private static long seconds(Chronicle chronicle) {
    return Math.round((chronicle.end() - chronicle.start()) / 1e3);
  }

  private static String list(Map<String, Long> counts) {
    return counts.entrySet().stream()
        .map(count -> number(count.getValue()) + " " + count.getKey())
        .collect(Collectors.joining(", "));
  }
}
