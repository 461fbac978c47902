package io.voltlake.check.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.check.audit.AuditReport;
import io.voltlake.check.check.Anomaly;
import io.voltlake.check.check.Validity;
import io.voltlake.check.check.Verdict;
import io.voltlake.check.witness.ExportedRow;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the demo found.
 *
 * @param committed transactions, as is {@code rolledBack}
 * @param mirror the audit of the customers' changes and mirror against VoltDB
 * @param minioData the folder of the MinIO that held the table, if one did
 */
record DemoResult(
    Verdict verdict,
    long committed,
    long rolledBack,
    List<ExportedRow> rows,
    String table,
    AuditReport mirror,
    String mirrorTable,
    @Nullable Path minioData) {
  private static final int ROWS_SHOWN = 6;
  private static final String ROW = "%4s  %-15s  %9s  %8s  %s%n";

  Validity validity() {
    return verdict.validity().and(mirror.validity());
  }

  ObjectNode json() {
    ObjectNode json = verdict.toJson();
    json.set("valid", validity().json());
    json.set("customers", mirror.toJson());
    return json.put("committed", committed).put("rolledBack", rolledBack).put("table", table);
  }

  String text() {
    StringBuilder text = new StringBuilder("\n");
    text.append(ROW.formatted("id", "payload", "partition", "sequence", "exported"));
    for (ExportedRow row :
        rows.stream()
            .sorted(Comparator.comparingLong(ExportedRow::id))
            .limit(ROWS_SHOWN)
            .toList()) {
      Instant exported = Instant.ofEpochMilli(row.micros() / 1000);
      text.append(
          ROW.formatted(row.id(), row.payload(), row.partition(), row.sequence(), exported));
    }
    text.append(
        "%n%,d transactions committed and %,d rolled back. VoltDB holds %,d rows, and the lake %,d.%n"
            .formatted(committed, rolledBack, verdict.totals().inDatabase(), rows.size()));
    text.append(
        "VoltDB had %,d customers before it exported any. It now has %,d, and the mirror %s.%n"
            .formatted(
                Customers.EXISTING_ROWS,
                mirror.figure("voltRows"),
                mirror.validity() == Validity.VALID
                    ? "equals them"
                    : "is not shown to equal them"));
    if (validity() == Validity.VALID) {
      String counts =
          Stream.of(Anomaly.values())
              .map(anomaly -> verdict.count(anomaly) + " " + anomaly.label())
              .collect(Collectors.joining(", "));
      text.append("Verdict: valid (").append(counts).append(")\n");
    } else {
      text.append("Verdict: ")
          .append(verdict.validity() == Validity.VALID ? mirror.toText() : verdict.toText());
    }
    text.append("Mirror:  ").append(mirrorTable).append("\n");
    text.append("Table:   ").append(table);
    if (minioData != null) {
      text.append(" (MinIO has stopped; `minio server ").append(minioData).append("` serves it)");
    }
    return text.toString();
  }
}
