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
 * The sink's duty is exact: to hold, once, every row that it acknowledged, and nothing that was not
 * delivered. Each breach is the sink's, even if the client's history cannot show it. Any other
 * anomaly was already in what VoltDB delivered.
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
    Map<Long, Finding> breaches = attribution.breaches();
    List<Finding> findings = new ArrayList<>(breaches.values());
    for (Anomaly anomaly : Anomaly.values()) {
      for (long id : anomalies.apply(anomaly)) {
        Finding breach = breaches.get(id);
        if (breach == null || breach.anomaly() != anomaly) {
          findings.add(attribution.finding(id, anomaly, attribution.cause(id, anomaly, breaches)));
        }
      }
    }
    findings.sort(Comparator.comparingLong(Finding::id).thenComparing(Finding::anomaly));
    return findings;
  }

  private Map<Long, Finding> breaches() {
    Map<Long, Finding> breaches = new HashMap<>();
    for (Set<Long> ids : List.of(delivered.keySet(), stored.keySet())) {
      ids.forEach(id -> breach(id).ifPresent(finding -> breaches.put(id, finding)));
    }
    return breaches;
  }

  private Optional<Finding> breach(long id) {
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

  private Cause cause(long id, Anomaly anomaly, Map<Long, Finding> breaches) {
    Finding breach = breaches.get(id);
    if (breach != null) {
      return breach.cause();
    }
    return switch (anomaly) {
      case LOST -> whyAbsent(id);
      case PHANTOM -> evidence.failed().test(id) ? Cause.DELIVERED_FAILED_WRITE : Cause.ROLLED_BACK;
      case DUPLICATE -> Cause.DELIVERED_TWICE;
      case CORRUPT -> Cause.DELIVERED_CHANGED;
      case TORN -> {
        long other = Workload.otherRowOf(id);
        yield cause(stored.containsKey(id) ? other : id, Anomaly.LOST, breaches);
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
    return delivered.containsKey(id) ? Cause.NEVER_REDELIVERED : Cause.NEVER_DELIVERED;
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
