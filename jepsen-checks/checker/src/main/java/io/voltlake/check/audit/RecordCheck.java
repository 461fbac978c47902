package io.voltlake.check.audit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.TableLocation;
import java.io.IOException;
import java.io.InputStream;

/**
 * Compares a table with the lake's record of it. A log whose newest entries were deleted is sound
 * by itself, so only something outside the table can show that it once went further.
 */
final class RecordCheck {
  private static final ObjectMapper JSON = new ObjectMapper();

  private RecordCheck() {}

  static void check(TableLocation location, AuditReport report) {
    String id;
    long reached;
    try (InputStream file = location.openLakeRecord()) {
      JsonNode record = JSON.readTree(file);
      id = record.required("id").asText();
      reached = record.required("version").asLong();
    } catch (IOException | IllegalArgumentException e) {
      // A user may have the right to read the table and nothing else in the lake.
      if (!Failures.isAbsence(e)) {
        report.note("The lake's record of the table was not read: " + Failures.reason(e) + ".");
      }
      return;
    }
    // The table is read second, so that commits made meanwhile cannot put the record ahead of it.
    DeltaTable table = location.latest();
    if (reached >= 0 && !table.id().equals(id)) {
      reportLoss(report, "the table with id %s: another is in its place".formatted(id));
    } else if (table.version() < reached) {
      reportLoss(
          report,
          "log entries %d to %d, which the lake's record says were committed"
              .formatted(table.version() + 1, reached));
    }
  }

  private static void reportLoss(AuditReport report, String what) {
    report.add(Fault.MISSING_FILE, 0, () -> what + ". How many rows that lost is not known");
  }
}
