package io.voltlake.check.audit;

import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.StorageUnavailableException;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;

/** The side table {@code <table>_retracted}, which holds the rows that an operator moved out. */
final class RetractedRows {
  private final DeltaTable side;

  private record Row(Identity identity, long checksum) implements ExternalSorter.Item {
    @Override
    public void writeTo(DataOutput out) throws IOException {
      identity.writeTo(out);
      out.writeLong(checksum);
    }

    @Override
    public int bytes() {
      return 32 + identity.bytes();
    }
  }

  private RetractedRows(DeltaTable side) {
    this.side = side;
  }

  /** Empty, with a note, if the side table was deleted or this user may not read it. */
  static Optional<RetractedRows> of(DeltaTable table, AuditReport report) {
    String reason = "there is no side table";
    try {
      Optional<DeltaTable> side = table.location().beside("_retracted").find();
      if (side.isPresent()) {
        return side.map(RetractedRows::new);
      }
    } catch (RuntimeException e) {
      reason = Failures.reason(StorageUnavailableException.behind(e).orElseThrow(() -> e));
    }
    report.note("The retracted rows were counted but not read: " + reason + ".");
    return Optional.empty();
  }

  /**
   * Visits each row that is not counted elsewhere, in order and with its checksum. A row is also in
   * the stream's table while a retraction is under way.
   */
  void forEachNotIn(
      Predicate<Identity> counted,
      AuditReport report,
      Progress progress,
      ObjLongConsumer<Identity> to)
      throws IOException {
    FileCheck files = new FileCheck(side, Identity.COLUMNS, report);
    Checksum checksum = new Checksum(side, files.columns());
    try (ExternalSorter<Row> sorter =
        new ExternalSorter<>(
            Comparator.comparing(Row::identity),
            in -> new Row(Identity.readFrom(in), in.readLong()))) {
      files.read(
          row -> {
            Identity identity = Identity.of(row);
            sorter.add(new Row(identity, checksum.of(identity, row)));
          },
          progress);
      for (Cursor<Row> rows = sorter.sorted(); rows.hasNext(); ) {
        Row row = rows.next();
        if (!counted.test(row.identity())) {
          to.accept(row.identity(), row.checksum());
        }
      }
    }
  }
}
