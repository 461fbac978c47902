package io.voltlake.sink.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.retract.PartitionPlan;
import io.voltlake.sink.retract.Retraction;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** A retraction's plan and outcome, as text and as JSON. */
record RetractReport(String stream, Retraction retraction) {
  /** A line for every partition. */
  List<String> plan() {
    return retraction.partitions().stream()
        .map(
            part -> "partition %d: %s: %s".formatted(part.partition(), action(part), part.reason()))
        .toList();
  }

  private static String action(PartitionPlan part) {
    return part.rolledBack()
        .map(
            rows ->
                "%s rolled back, sequence %d to %d, exported %s to %s"
                    .formatted(
                        count(rows.count()),
                        rows.first(),
                        rows.last(),
                        rows.earliest(),
                        rows.latest()))
        .orElse(part.refused() ? "in doubt" : "nothing rolled back");
  }

  String outcome(boolean moved) throws IOException {
    if (retraction.refused()) {
      return "Nothing was changed.";
    } else if (retraction.rows() == 0) {
      return "Nothing to retract.";
    }
    return (moved ? "Moved %s to %s." : "Nothing was changed. Add --yes to move %s to %s.")
        .formatted(count(retraction.rows()), retraction.sideTable());
  }

  String refusal() {
    List<Long> doubtful =
        retraction.partitions().stream()
            .filter(PartitionPlan::refused)
            .map(PartitionPlan::partition)
            .toList();
    return "refusing to retract from %s: the evidence is ambiguous in partitions %s. The plan says why."
        .formatted(stream, doubtful);
  }

  String json(boolean moved) throws IOException {
    ObjectNode report =
        JsonNodeFactory.instance
            .objectNode()
            .put("stream", stream.toLowerCase(Locale.ROOT))
            .put("refused", retraction.refused())
            .put("rows", retraction.rows())
            .put("moved", moved)
            .put("sideTable", retraction.sideTable());
    ArrayNode partitions = report.putArray("partitions");
    for (PartitionPlan part : retraction.partitions()) {
      ObjectNode entry =
          partitions
              .addObject()
              .put("partition", part.partition())
              .put("refused", part.refused())
              .put("reason", part.reason())
              .put("rows", part.rows());
      part.rolledBack()
          .ifPresent(
              rows ->
                  entry
                      .put("first", rows.first())
                      .put("last", rows.last())
                      .put("earliest", rows.earliest().toString())
                      .put("latest", rows.latest().toString()));
    }
    return report.toPrettyString();
  }

  private static String count(long rows) {
    return rows + (rows == 1 ? " row" : " rows");
  }
}
