package io.voltlake.sink.privacy;

import io.voltlake.sink.commit.Change;
import io.voltlake.sink.commit.Checksum;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.maintenance.OpenTable;
import io.voltlake.sink.maintenance.Purge;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A stream's own table, and those beside it that can hold its values. */
record StreamTables(Lake lake, String stream) {
  /** In the order in which rows can pass from one to another. */
  static final List<TableId.Kind> KINDS =
      List.of(
          TableId.Kind.STREAM,
          TableId.Kind.RETRACTED,
          TableId.Kind.MIRROR,
          TableId.Kind.DEAD_LETTERS);

  static StreamTables of(Lake lake, String name) {
    TableId id = TableId.of(name);
    if (id.kind() != TableId.Kind.STREAM) {
      throw new SettingsException(name + " is a side table. Name the stream: " + id.stream());
    }
    return new StreamTables(lake, id.stream());
  }

  String name(TableId.Kind kind) {
    return new TableId(stream, kind).name();
  }

  /** Those that exist now. */
  Map<TableId.Kind, OpenTable> existing() throws IOException {
    Map<TableId.Kind, OpenTable> tables = new LinkedHashMap<>();
    for (TableId.Kind kind : KINDS) {
      if (lake.status(name(kind)).isPresent()) {
        tables.put(kind, lake.table(name(kind)));
      }
    }
    if (!tables.containsKey(TableId.Kind.STREAM) && !tables.containsKey(TableId.Kind.MIRROR)) {
      throw Refusal.incompatible(
          lake.store(stream).uri("")
              + ": there is no table here. Check the stream's name and lake.uri.");
    }
    return tables;
  }

  /** Deletes the history of them all, and returns the number of objects. */
  long purge() throws IOException {
    long deleted = 0;
    for (OpenTable table : existing().values()) {
      deleted += new Purge(table).run();
    }
    return deleted;
  }

  /**
   * Retracted rows count in the checksum of the stream's table, and no commit spans two tables. So
   * before they change, that checksum starts again.
   */
  void restartChecksum() throws IOException {
    lake.table(stream)
        .withCommitter(
            committer ->
                committer.commit(
                    state ->
                        Optional.of(
                            new Change(
                                Change.Purpose.CLAIM,
                                state.definition(),
                                List.of(),
                                List.of(),
                                Checksum.restarted(committer.table().ledger(state))))));
  }
}
