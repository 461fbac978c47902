package io.voltlake.check.check;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import it.unimi.dsi.fastutil.longs.LongList;
import it.unimi.dsi.fastutil.longs.LongLists;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The judgement of a history.
 *
 * @param offenders every offending id of each anomaly, in ascending order
 * @param doubts the evidence that is missing
 */
public record Verdict(Map<Anomaly, LongList> offenders, List<String> doubts, Totals totals)
    implements Report {
  private static final int IDS_IN_TEXT = 10;
  private static final int IDS_IN_JSON = 1000;

  /** Counts of distinct ids, but for {@code operations}. */
  public record Totals(
      long operations, long attempted, long confirmed, long inDatabase, long exported) {}

  public LongList ids(Anomaly anomaly) {
    return LongLists.unmodifiable(offenders.getOrDefault(anomaly, LongList.of()));
  }

  public int count(Anomaly anomaly) {
    return ids(anomaly).size();
  }

  @Override
  public Validity validity() {
    boolean anomalies = offenders.values().stream().anyMatch(ids -> !ids.isEmpty());
    return Validity.of(anomalies, !doubts.isEmpty());
  }

  @Override
  public ObjectNode toJson() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.set("valid", validity().json());
    ObjectNode ids = json.objectNode();
    for (Anomaly anomaly : Anomaly.values()) {
      json.put(anomaly.label(), count(anomaly));
      ArrayNode first = ids.putArray(anomaly.label());
      ids(anomaly).longStream().limit(IDS_IN_JSON).forEach(first::add);
    }
    json.put("operations", totals.operations());
    json.put("attempted", totals.attempted());
    json.put("confirmed", totals.confirmed());
    json.put("inDatabase", totals.inDatabase());
    json.put("exported", totals.exported());
    doubts.forEach(json.putArray("doubts")::add);
    return json.set("ids", ids);
  }

  @Override
  public String toText() {
    StringBuilder text = new StringBuilder(validity().label()).append('\n');
    text.append(
        "%d operations: %d ids attempted, %d confirmed, %d in VoltDB, %d exported\n"
            .formatted(
                totals.operations(),
                totals.attempted(),
                totals.confirmed(),
                totals.inDatabase(),
                totals.exported()));
    for (Anomaly anomaly : Anomaly.values()) {
      text.append("%-10s %d".formatted(anomaly.label(), count(anomaly)));
      if (count(anomaly) > 0) {
        text.append("  ").append(anomaly.meaning()).append(": ").append(firstIds(anomaly));
      }
      text.append('\n');
    }
    doubts.forEach(doubt -> text.append(doubt).append('\n'));
    return text.toString();
  }

  private String firstIds(Anomaly anomaly) {
    return ids(anomaly)
        .longStream()
        .limit(IDS_IN_TEXT)
        .mapToObj(Long::toString)
        .collect(Collectors.joining(", ", "", count(anomaly) > IDS_IN_TEXT ? ", ..." : ""));
  }
}
