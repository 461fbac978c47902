package io.voltlake.check.blame;

import io.voltlake.check.check.Anomaly;
import io.voltlake.check.witness.ExportedRow;
import io.voltlake.check.workload.Workload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Decides who caused each anomaly. The sink must store exactly once every row that it acknowledged,
 * and no row that was not delivered. A violation of that is the sink's fault, even if the client's
 * history cannot show it.
 */
public final class Attribution {
  private final Evidence evidence;
  private final Map<Long, List<ExportedRow>> delivered;
  private final Map<Long, List<ExportedRow>> stored;

  private Attribution(Evidence evidence) {
    this.evidence = evidence;
    delivered = byId(evidence.deliveries().delivered());
    stored = byId(evidence.stored());
  }

  /** The findings in order of id, given the checker's ids for each kind of anomaly. */
  public static List<Finding> of(Function<Anomaly, List<Long>> anomalies, Evidence evidence) {
    Attribution attribution = new Attribution(evidence);
    Map<Long, Finding> violations = attribution.violations();
    List<Finding> findings = new ArrayList<>(violations.values());
    for (Anomaly anomaly : Anomaly.values()) {
      for (long id : anomalies.apply(anomaly)) {
        Finding violation = violations.get(id);
        if (violation == null || violation.anomaly() != anomaly) {
          findings.add(
              attribution.finding(id, anomaly, attribution.cause(id, anomaly, violations)));
        }
      }
    }
    findings.sort(Comparator.comparingLong(Finding::id).thenComparing(Finding::anomaly));
    return findings;
  }

  private Map<Long, Finding> violations() {
    Map<Long, Finding> violations = new HashMap<>();
    for (Set<Long> ids : List.of(delivered.keySet(), stored.keySet())) {
      ids.forEach(id -> violation(id).ifPresent(finding -> violations.put(id, finding)));
    }
    return violations;
  }

  private Optional<Finding> violation(long id) {
    List<ExportedRow> sent = rows(delivered, id);
    List<ExportedRow> held = rows(stored, id);
    if (!sent.containsAll(held)) {
      return Optional.of(
          sent.isEmpty()
              ? finding(id, Anomaly.PHANTOM, Cause.SINK_INVENTED)
              : finding(id, Anomaly.CORRUPT, Cause.SINK_CHANGED));
    }
    if (sent.stream().anyMatch(row -> isAcknowledged(row) && !held.contains(row))) {
      return Optional.of(finding(id, Anomaly.LOST, Cause.SINK_LOST));
    }
    if (Set.copyOf(held).size() < held.size()) {
      return Optional.of(finding(id, Anomaly.DUPLICATE, Cause.SINK_DUPLICATED));
    }
    return Optional.empty();
  }

  private Cause cause(long id, Anomaly anomaly, Map<Long, Finding> violations) {
    Finding violation = violations.get(id);
    if (violation != null) {
      return violation.cause();
    }
    return switch (anomaly) {
      case LOST -> whyAbsent(id);
      case PHANTOM -> evidence.failed().test(id) ? Cause.DELIVERED_FAILED_WRITE : Cause.ROLLED_BACK;
      case DUPLICATE -> Cause.DELIVERED_TWICE;
      case CORRUPT -> Cause.DELIVERED_CHANGED;
      case TORN -> {
        long other = Workload.otherRowOf(id);
        yield cause(stored.containsKey(id) ? other : id, Anomaly.LOST, violations);
      }
    };
  }

  private Cause whyAbsent(long id) {
    if (!evidence.drained()) {
      return Cause.NOT_DRAINED;
    }
    if (!evidence.inDatabase().test(id)) {
      return Cause.ROLLED_BACK;
    }
    // A mistake in our connector's start or shutdown leaves the same evidence as one of VoltDB's.
    if (!delivered.containsKey(id)) {
      return evidence.faults().stream().anyMatch(cycle -> cycle.fault().strikesVoltDb())
          ? Cause.NEVER_DELIVERED
          : Cause.UNEXPLAINED;
    }
    return rows(delivered, id).stream().allMatch(this::voltDbCrashedWhilePending)
        ? Cause.NEVER_REDELIVERED
        : Cause.UNEXPLAINED;
  }

  private boolean voltDbCrashedWhilePending(ExportedRow row) {
    long skipped = evidence.deliveries().passedAt(row);
    return evidence.faults().stream()
        .filter(cycle -> cycle.fault().strikesVoltDb())
        .anyMatch(cycle -> cycle.healed() >= row.micros() / 1000 && cycle.struck() <= skipped);
  }

  private Finding finding(long id, Anomaly anomaly, Cause cause) {
    List<ExportedRow> sent = rows(delivered, id);
    boolean acknowledged = sent.stream().anyMatch(this::isAcknowledged);
    return new Finding(id, anomaly, cause, sent, acknowledged, rows(stored, id));
  }

  private boolean isAcknowledged(ExportedRow row) {
    return evidence.deliveries().acknowledged().contains(row);
  }

  private static List<ExportedRow> rows(Map<Long, List<ExportedRow>> byId, long id) {
    return byId.getOrDefault(id, List.of());
  }

  private static Map<Long, List<ExportedRow>> byId(Collection<ExportedRow> rows) {
    Map<Long, List<ExportedRow>> byId = new HashMap<>();
    rows.forEach(row -> byId.computeIfAbsent(row.id(), id -> new ArrayList<>(1)).add(row));
    return byId;
  }
}
