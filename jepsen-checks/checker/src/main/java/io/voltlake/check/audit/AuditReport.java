package io.voltlake.check.audit;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.check.check.Anomaly;
import io.voltlake.check.check.Report;
import io.voltlake.check.check.Validity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an audit found. It counts every fault and describes the first few of each kind. */
public final class AuditReport implements Report {
  private static final int EXAMPLES = 20;

  private final String table;
  private final Map<Fault, Tally> tallies = new EnumMap<>(Fault.class);
  private final Map<String, Long> figures = new LinkedHashMap<>();
  private final List<String> doubts = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  private static final class Tally {
    private final List<String> examples = new ArrayList<>();
    private long count;
    private long rows;
  }

  AuditReport(String table) {
    this.table = table;
    Stream.of("version", "files", "rows", "inFlight", "erased", "expired")
        .forEach(name -> figures.put(name, 0L));
  }

  /** One fault, which affects so many rows. */
  void add(Fault fault, long rows, Supplier<String> description) {
    Tally tally = tallies.computeIfAbsent(fault, any -> new Tally());
    tally.count++;
    tally.rows += rows;
    if (tally.examples.size() < EXAMPLES) {
      tally.examples.add(description.get());
    }
  }

  void set(String figure, long value) {
    figures.put(figure, value);
  }

  /** Counts a fault that is older than the time that the operator accepts. */
  void accept() {
    figures.merge("accepted", 1L, Long::sum);
  }

  /** Evidence that is missing: the table cannot be called valid. */
  void doubt(String text) {
    doubts.add(text);
  }

  AuditReport withDoubt(String text) {
    doubt(text);
    return this;
  }

  void note(String text) {
    notes.add(text);
  }

  /** Takes in the audit of this table's mirror. Both may meet the same row, so rows do not add. */
  AuditReport withMirror(AuditReport mirror) {
    mirror.tallies.forEach(
        (fault, theirs) -> {
          Tally ours = tallies.computeIfAbsent(fault, any -> new Tally());
          ours.count += theirs.count;
          ours.rows = Math.max(ours.rows, theirs.rows);
          theirs.examples.stream()
              .limit(EXAMPLES - ours.examples.size())
              .forEach(text -> ours.examples.add("in the mirror, " + text));
        });
    figures.merge("inFlight", mirror.figure("inFlight"), Math::max);
    figures.put("mirrorRows", mirror.figure("rows"));
    doubts.addAll(mirror.doubts);
    note(
        "Its mirror %s was compared too, at version %d: %s."
            .formatted(mirror.table, mirror.figure("version"), mirror.validity().label()));
    return this;
  }

  /** The kinds that were found. */
  public Set<Fault> faults() {
    return Collections.unmodifiableSet(tallies.keySet());
  }

  public long count(Fault fault) {
    return tally(fault).count;
  }

  public List<String> examples(Fault fault) {
    return List.copyOf(tally(fault).examples);
  }

  /** Several checks can meet the same row, so of their counts this takes the largest. */
  public long count(Anomaly anomaly) {
    return switch (anomaly) {
      case LOST ->
          Math.max(rows(Fault.ONLY_IN_VOLT), Math.max(rows(Fault.GAP), rows(Fault.MISSING_FILE)));
      case PHANTOM ->
          Math.max(rows(Fault.FOREIGN_ROW), rows(Fault.ONLY_IN_LAKE) + rows(Fault.ROLLED_BACK));
      case DUPLICATE -> rows(Fault.REPEATED_ROW) + rows(Fault.REPEATED_KEY);
      case CORRUPT ->
          Math.max(rows(Fault.DIFFERENT_ROW), rows(Fault.CHANGED_VALUES))
              + rows(Fault.DAMAGED_FILE);
      case TORN -> 0; // Only a history says which rows belong together.
    };
  }

  /** One of the numbers of the JSON form, such as {@code rows} or {@code inFlight}. */
  public long figure(String name) {
    return figures.getOrDefault(name, 0L);
  }

  @Override
  public Validity validity() {
    return Validity.of(!tallies.isEmpty(), !doubts.isEmpty());
  }

  @Override
  public ObjectNode toJson() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.set("valid", validity().json());
    headline().forEach(anomaly -> json.put(anomaly.label(), count(anomaly)));
    json.put("table", table);
    figures.forEach(json::put);
    Stream.of(Fault.values()).forEach(fault -> json.put(fault.jsonName(), count(fault)));
    ArrayNode findings = json.putArray("findings");
    for (Fault fault : faults()) {
      examples(fault)
          .forEach(text -> findings.addObject().put("kind", fault.label()).put("text", text));
    }
    doubts.forEach(json.putArray("doubts")::add);
    notes.forEach(json.putArray("notes")::add);
    return json;
  }

  @Override
  public String toText() {
    List<String> lines = new ArrayList<>(List.of(validity().label()));
    lines.add(
        "%s at version %d: %d rows in %d files"
            .formatted(table, figure("version"), figure("rows"), figure("files")));
    lines.add(
        headline()
            .map(anomaly -> anomaly.label() + " " + count(anomaly))
            .collect(Collectors.joining(", ", "", ", in flight " + figure("inFlight"))));
    if (figure("erased") + figure("expired") > 0) {
      lines.add("erased " + figure("erased") + ", expired " + figure("expired"));
    }
    for (Fault fault : faults()) {
      examples(fault).forEach(text -> lines.add(fault.label() + ": " + text));
      if (count(fault) > EXAMPLES) {
        lines.add(fault.label() + ": and " + (count(fault) - EXAMPLES) + " more");
      }
    }
    lines.addAll(doubts);
    lines.addAll(notes);
    return String.join("\n", lines) + "\n";
  }

  @Override
  public String toString() {
    return toText();
  }

  private static Stream<Anomaly> headline() {
    return Stream.of(Anomaly.LOST, Anomaly.PHANTOM, Anomaly.DUPLICATE, Anomaly.CORRUPT);
  }

  private long rows(Fault fault) {
    return tally(fault).rows;
  }

  private Tally tally(Fault fault) {
    return tallies.getOrDefault(fault, new Tally());
  }
}
