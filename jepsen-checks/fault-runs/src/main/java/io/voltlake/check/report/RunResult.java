package io.voltlake.check.report;

import io.voltlake.check.blame.Cause;
import io.voltlake.check.blame.Finding;
import io.voltlake.check.blame.Party;
import io.voltlake.check.check.Anomaly;
import io.voltlake.check.check.Validity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The judgement of a run.
 *
 * @param lag for each of the chronicle's samples, the age in seconds of the oldest row that had yet
 *     to reach the lake
 */
public record RunResult(Chronicle chronicle, List<StreamResult> streams, List<Double> lag) {
  private static final int EXAMPLES = 10;

  /** The findings that share a stream, an anomaly and a cause. */
  public record Group(String stream, Anomaly anomaly, Cause cause, List<Finding> findings) {
    public List<Finding> first() {
      return findings.subList(0, Math.min(EXAMPLES, findings.size()));
    }
  }

  /** From the client to the lake, whoever is at fault. */
  public Validity validity() {
    boolean lost = findings().anyMatch(finding -> finding.cause() == Cause.UNEXPLAINED);
    return lost ? Validity.INVALID : validity(Party.SINK).and(validity(Party.VOLTDB));
  }

  public Validity validity(Party party) {
    boolean defective = party == Party.SINK && !defects().isEmpty();
    if (defective || findings().anyMatch(finding -> finding.cause().party() == party)) {
      return Validity.INVALID;
    }
    return doubts().isEmpty() ? Validity.VALID : Validity.UNKNOWN;
  }

  public long count(Anomaly anomaly) {
    return findings().filter(finding -> finding.anomaly() == anomaly).count();
  }

  public long count(Anomaly anomaly, Party party) {
    return findings().filter(f -> f.anomaly() == anomaly && f.cause().party() == party).count();
  }

  /** The sink's come first. */
  public List<Group> groups() {
    Map<List<Object>, Group> groups = new LinkedHashMap<>();
    for (StreamResult stream : streams) {
      for (Finding finding : stream.findings()) {
        groups
            .computeIfAbsent(
                List.of(stream.stream(), finding.anomaly(), finding.cause()),
                key ->
                    new Group(
                        stream.stream(), finding.anomaly(), finding.cause(), new ArrayList<>()))
            .findings()
            .add(finding);
      }
    }
    return groups.values().stream()
        .sorted(Comparator.comparing(Group::cause).thenComparing(Group::anomaly))
        .toList();
  }

  public List<String> defects() {
    return named(StreamResult::defects).toList();
  }

  public List<String> doubts() {
    List<String> doubts = new ArrayList<>();
    if (chronicle.failure() != null) {
      doubts.add("The run was cut short: " + chronicle.failure());
    }
    if (!chronicle.drained()) {
      doubts.add("VoltDB's export did not drain.");
    }
    if (findings().anyMatch(finding -> finding.cause() == Cause.UNEXPLAINED)) {
      doubts.add("Rows were lost, and the evidence does not say whether by VoltDB or the sink.");
    }
    named(StreamResult::doubts).forEach(doubts::add);
    return doubts;
  }

  /** One sentence that says what was found and whose it is. */
  public String headline() {
    if (validity(Party.SINK) == Validity.INVALID) {
      return validity(Party.VOLTDB) == Validity.INVALID
          ? "Both the sink and VoltDB are at fault."
          : "The sink is at fault.";
    }
    if (validity(Party.VOLTDB) == Validity.INVALID) {
      return doubts().isEmpty()
          ? "Every anomaly is VoltDB's. The lake holds each acknowledged row exactly once."
          : "VoltDB is at fault, and there is not enough evidence to clear the sink.";
    }
    if (validity() == Validity.INVALID) {
      return "Rows were lost, and there is not enough evidence to say by whom.";
    }
    return doubts().isEmpty()
        ? "Every committed row is in the lake exactly once, and nothing else is."
        : "There is not enough evidence.";
  }

  private Stream<Finding> findings() {
    return streams.stream().flatMap(stream -> stream.findings().stream());
  }

  private Stream<String> named(Function<StreamResult, List<String>> lines) {
    return streams.stream()
        .flatMap(stream -> lines.apply(stream).stream().map(line -> stream.stream() + ": " + line));
  }
}
