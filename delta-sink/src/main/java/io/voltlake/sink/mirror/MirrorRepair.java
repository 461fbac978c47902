package io.voltlake.sink.mirror;

import io.voltlake.connector.row.Schema;
import io.voltlake.sink.columns.HashRecord;
import io.voltlake.sink.columns.Hasher;
import io.voltlake.sink.commit.Change;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.MirrorSlots;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.table.Revision;
import io.voltlake.sink.table.TableHandle;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What erasure and hashing need of a mirror, so that its owner can go on beside them. */
public final class MirrorRepair {
  private static final int MAX_LOST_RACES = 50;

  private MirrorRepair() {}

  /**
   * Voids any round or sync that may have read rows before they were erased from the stream's
   * table, and deletes the pages that syncs have staged.
   */
  public static void voidWorkInHand(TableHandle mirror) throws IOException {
    long lastSync =
        mirror.withCommitter(
            committer -> {
              committer.commit(
                  state ->
                      Optional.of(
                          new Change(
                              Change.Purpose.MIRROR,
                              state.definition(),
                              List.of(),
                              List.of(),
                              Progress.of(state).voided())));
              return Progress.of(committer.state()).get(MirrorSlots.SYNC_BEGUN);
            });
    Staging.clear(mirror.store(), lastSync);
  }

  /** The slots by which the owner knows that files were swapped by us, not by another engine. */
  public static Map<String, Long> slotsAfter(TableState mirror, Revision.Swap swap) {
    return Map.of(Progress.FILES, MirrorTable.fingerprintAfter(mirror, swap));
  }

  /** Hashes the columns that the settings name and the mirror holds in clear. Returns its files. */
  public static long hash(TableHandle mirror) throws IOException {
    try (MirrorTable table = new MirrorTable(mirror)) {
      for (int attempt = 0; attempt < MAX_LOST_RACES; attempt++) {
        if (HashRecord.inClear(
                table.readEvenInClear(true).orElseThrow().definition(), mirror.settings())
            .isEmpty()) {
          return 0;
        }
        voidWorkInHand(mirror);
        TableState state = table.readEvenInClear(true).orElseThrow();
        if (hash(table, state)) {
          return state.files().size();
        }
      }
    }
    throw new IOException(
        mirror.store().uri("")
            + ": the mirror keeps changing. Restart its daemon with the same columns.hash first.");
  }

  /** All rows are written again, since a hashed key sorts them in another order. */
  private static boolean hash(MirrorTable table, TableState state) throws IOException {
    Set<String> clear = HashRecord.inClear(state.definition(), table.handle().settings());
    Hasher hasher = Hasher.of(table.handle().settings()).orElseThrow();
    Layout before = Layout.of(state.definition());
    Layout after =
        new Layout(Hasher.hashed(new Schema(before.columns()), clear).columns(), before.key());
    RowCodec codec = new RowCodec(after);
    try (Edit edit = new Edit(table, state, after, true)) {
      for (DataFile file : state.files().values()) {
        BitSet marked = table.files().marksOf(file);
        int[] rowsBefore = {0};
        table
            .handle()
            .files()
            .read(
                file,
                state.definition().schema(),
                range -> true,
                block -> {
                  codec.encode(
                      hasher.hash(block, clear),
                      KeyedRow.Origin.MIRROR,
                      row -> !marked.get(rowsBefore[0] + row),
                      row -> edit.put(new KeyedRow(row)));
                  rowsBefore[0] += block.rows();
                });
      }
      return edit.commit(
          MirrorTable.wasChangedByOthers(state) ? Progress.doubting(Doubt.FOREIGN) : Map.of(),
          file -> false);
    }
  }
}
