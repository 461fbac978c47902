package io.voltlake.sink.lake;

import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.Gap;
import io.voltlake.sink.commit.Ledger;
import io.voltlake.sink.commit.Rewind;
import io.voltlake.sink.commit.Slots;
import io.voltlake.sink.commit.Table;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.commit.TableState;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a table's log says of it.
 *
 * @param stream as {@link TableId#name} gives it, so a side table has its suffix
 * @param latestExport the export time of the newest row
 * @param schema the columns in the data files, which is all but the partition column
 */
public record TableStatus(
    String stream,
    TableId.Kind kind,
    String location,
    long version,
    long epoch,
    Instant lastCommit,
    Optional<Instant> latestExport,
    long rows,
    int liveFiles,
    long bytes,
    List<Gap> gaps,
    List<Rewind> rewinds,
    long retractedRows,
    Schema schema,
    List<String> partitionColumns,
    Map<String, String> properties,
    Map<String, Long> slots) {

  /** A status without the table's {@code txn} slots. */
  public TableStatus(
      String stream,
      TableId.Kind kind,
      String location,
      long version,
      long epoch,
      Instant lastCommit,
      Optional<Instant> latestExport,
      long rows,
      int liveFiles,
      long bytes,
      List<Gap> gaps,
      List<Rewind> rewinds,
      long retractedRows,
      Schema schema,
      List<String> partitionColumns,
      Map<String, String> properties) {
    this(
        stream,
        kind,
        location,
        version,
        epoch,
        lastCommit,
        latestExport,
        rows,
        liveFiles,
        bytes,
        gaps,
        rewinds,
        retractedRows,
        schema,
        partitionColumns,
        properties,
        Map.of());
  }

  static TableStatus of(Table table, TableState state) throws IOException {
    TableId id = TableId.of(state.definition());
    Ledger ledger = table.ledger(state);
    boolean sequenced = id.kind() == TableId.Kind.STREAM;
    return new TableStatus(
        id.name(),
        id.kind(),
        table.log().location(),
        state.version(),
        state.epoch(),
        Instant.ofEpochMilli(state.committedMillis()),
        ledger.latest().stream().mapToObj(micros -> Instant.ofEpochMilli(micros / 1000)).findAny(),
        state.files().values().stream()
            .mapToLong(
                file ->
                    file.rows()
                        - (file.deletionVector() == null ? 0 : file.deletionVector().cardinality()))
            .sum(),
        state.files().size(),
        state.files().values().stream().mapToLong(DataFile::size).sum(),
        sequenced ? ledger.gaps(state.completeUpTo()) : List.of(),
        sequenced ? ledger.rewinds(state.slots()) : List.of(),
        state.retractedRows(),
        state.definition().schema(),
        state.definition().partitionColumns(),
        state.definition().properties(),
        Map.copyOf(state.slots()));
  }

  public TableStatus withFindings(List<Gap> allGaps, List<Rewind> allRewinds) {
    return new TableStatus(
        stream,
        kind,
        location,
        version,
        epoch,
        lastCommit,
        latestExport,
        rows,
        liveFiles,
        bytes,
        allGaps,
        allRewinds,
        retractedRows,
        schema,
        partitionColumns,
        properties,
        slots);
  }

  public long erasedRows() {
    return slots.getOrDefault(Slots.ERASED, 0L);
  }

  public long expiredRows() {
    return slots.getOrDefault(Slots.EXPIRED, 0L);
  }

  /** The table's name: the last part of its location. */
  public String tableName() {
    return location.substring(location.lastIndexOf('/') + 1);
  }
}
