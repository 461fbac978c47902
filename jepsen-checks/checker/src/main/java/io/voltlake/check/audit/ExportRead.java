package io.voltlake.check.audit;

import io.voltlake.check.history.Fate;
import io.voltlake.check.history.IdTable;
import io.voltlake.check.table.DeltaTable;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A history's export read, taken from a table. An implicit stream's changes are replayed. */
public final class ExportRead {
  private ExportRead() {}

  /** The key is a column of whole numbers. With no payload column, payloads are not compared. */
  public static IdTable of(DeltaTable table, String key, @Nullable String payload)
      throws IOException {
    RowFormat format =
        RowFormat.of(
            table,
            List.of(key.toLowerCase(Locale.ROOT)),
            payload == null ? List.of() : List.of(payload.toLowerCase(Locale.ROOT)));
    // A table that another tool wrote may have nothing but the key.
    boolean identified = table.columns().containsAll(Identity.COLUMNS);
    List<String> columns = new ArrayList<>(format.lakeColumns());
    if (!identified) {
      Collections.fill(columns.subList(0, Identity.COLUMNS.size()), format.key().get(0));
    }
    try (ExternalSorter<Identity> identities = Identity.sorter();
        ExternalSorter<Change> changes = Change.sorter()) {
      table.scan(
          columns,
          row -> {
            Identity identity = identified ? Identity.of(row) : Identity.NONE;
            identities.add(identity);
            changes.add(format.change(identity, row));
          });
      // Only the order of changes is wanted here; judging the sequence is the audit's job.
      SequenceCheck sequences =
          new SequenceCheck(
              new AuditReport(""), Optional.empty(), new RowCount(Map.of()), Instant.MAX, true);
      sequences.check(identities.sorted(), new Progress(line -> {}));
      return replay(changes.sorted(), sequences.rewinds(), key);
    }
  }

  private static IdTable replay(Cursor<Change> changes, Rewinds rewinds, String column) {
    IdTable read = new IdTable();
    while (changes.hasNext()) {
      String key = changes.peek().key();
      Replay replay = new Replay(rewinds);
      while (changes.hasNext() && changes.peek().key().equals(key)) {
        replay.apply(changes.next());
      }
      Change last = replay.last().orElseThrow();
      boolean inserted = replay.count(Change.INSERT) + replay.count(Change.MIGRATE) > 0;
      long mark = new Fate(state(last), inserted).mark();
      long id = id(key, column);
      read.add(id, last.values().digest(), mark);
      if (replay.repeated() || replay.insertedTwice()) {
        read.add(id, last.values().digest(), mark);
      }
    }
    return read;
  }

  private static Fate.State state(Change last) {
    return switch (last.operation()) {
      case Change.DELETE, Change.BEFORE_UPDATE -> Fate.State.REMOVED;
      case Change.AFTER_UPDATE -> Fate.State.UPDATED;
      case Change.MIGRATE -> Fate.State.MIGRATED;
      default -> Fate.State.UNCHANGED;
    };
  }

  private static long id(String key, String column) {
    try {
      return Long.parseLong(key);
    } catch (NumberFormatException e) {
      throw new CannotAuditException(
          "Column %s holds %.40s, which is not an id. --key must be a column of whole numbers."
              .formatted(column, key),
          e);
    }
  }
}
