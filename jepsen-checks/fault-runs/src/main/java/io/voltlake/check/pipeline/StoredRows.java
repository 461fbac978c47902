package io.voltlake.check.pipeline;

import io.voltlake.check.check.ExportChecker;
import io.voltlake.check.check.Verdict;
import io.voltlake.check.history.Digest;
import io.voltlake.check.history.Fate;
import io.voltlake.check.history.History;
import io.voltlake.check.history.IdTable;
import io.voltlake.check.table.TableLocation;
import io.voltlake.check.table.TableRow;
import io.voltlake.check.witness.ExportedRow;
import io.voltlake.check.workload.Workload;
import java.util.ArrayList;
import java.util.List;

/**
 * A workload's rows as Delta Kernel reads them from the lake.
 *
 * @param rows in no set order
 */
public record StoredRows(List<ExportedRow> rows) {
  private static final List<String> COLUMNS =
      List.of(
          "volt_partition_id",
          "volt_export_sequence_number",
          "volt_export_timestamp",
          Workload.KEY,
          Workload.PAYLOAD);

  /** A table that does not exist has no rows. */
  public static StoredRows read(TableLocation location) {
    List<ExportedRow> rows = new ArrayList<>();
    location.find().ifPresent(table -> table.scan(COLUMNS, row -> rows.add(exported(row))));
    return new StoredRows(rows);
  }

  /** Judges the history with these rows as its export read. */
  public Verdict judge(History history) {
    IdTable read = new IdTable();
    long unchanged = new Fate(Fate.State.UNCHANGED, true).mark();
    rows.forEach(row -> read.add(row.id(), Digest.of(row.payload()), unchanged));
    return ExportChecker.check(history.withExportRead(read));
  }

  private static ExportedRow exported(TableRow row) {
    return new ExportedRow(
        row.getLong(0), row.getLong(1), row.getLong(2), row.getLong(3), String.valueOf(row.get(4)));
  }
}
