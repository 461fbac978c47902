package io.voltlake.sink.daemon;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.columns.ColumnSettings;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.cut.Cut;
import io.voltlake.sink.cut.Tables;
import io.voltlake.sink.cut.table.CutTable;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.storage.ObjectStore;
import io.voltlake.sink.table.TableHandle;
import io.voltlake.sink.volt.VoltCatalog;
import io.voltlake.sink.volt.VoltCatalog.ColumnSize;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The lake as cuts see it.
 *
 * @param streams where the streams' tables are read
 * @param owner the lake that claims the cuts table, which in the daemon is the same one
 */
record CutTables(Lake streams, Lake owner, Catalog catalog, Queues queues) implements Tables {
  private static final Logger LOG = LoggerFactory.getLogger(CutTables.class);

  interface Catalog {
    VoltCatalog read() throws IOException;
  }

  interface Queues {
    Optional<Predicate<Map<String, Long>>> endOf(String stream) throws IOException;
  }

  @Override
  public Optional<Snapshot> read(String stream, boolean idle) throws IOException {
    TableHandle table = streams.table(stream);
    // The daemon's lake watches its idle tables with one request for all of them.
    boolean watched = idle && streams.equals(owner) && isRemote(table.store());
    return table.withCommitter(
        committer -> {
          if (!watched) {
            committer.table().log().catchUp();
          }
          if (committer.table().log().state().isEmpty()) {
            return Optional.empty();
          }
          TableState state = committer.writableState();
          return Optional.of(new Snapshot(state.copy(), committer.table().ledger(state)));
        });
  }

  /** A column that the table does not store as it came counts at its declared size. */
  @Override
  public Measure measure(String stream, Snapshot snapshot, IdentityRange range) throws IOException {
    TableHandle table = streams.table(stream);
    VoltCatalog declared = catalog.read();
    Set<String> altered = excludedOrHashed(table);
    List<Column> wanted = new ArrayList<>(IdentityRange.COLUMNS.columns());
    List<ColumnSize> measured = new ArrayList<>();
    for (ColumnSize size : declared.columns().getOrDefault(stream, List.of())) {
      Optional<Column> column = size.stored().map(type -> new Column(size.name(), type));
      if (column.filter(snapshot.state().definition().schema().columns()::contains).isPresent()
          && !altered.contains(size.name())) {
        wanted.add(column.orElseThrow());
        measured.add(size);
      }
    }
    long unmeasured =
        declared.maxRowBytes(stream) - measured.stream().mapToLong(ColumnSize::maxBytes).sum();
    long[] rowsAndBytes = new long[2];
    for (DataFile file : snapshot.state().files().values()) {
      if (file.identities().overlaps(range)) {
        table
            .files()
            .read(
                file,
                new Schema(wanted),
                range::overlaps,
                block -> {
                  for (int row = 0; row < block.rows(); row++) {
                    if (isIn(range, block, row)) {
                      rowsAndBytes[0]++;
                      rowsAndBytes[1] += unmeasured + bytes(measured, block, row);
                    }
                  }
                });
      }
    }
    return new Measure(rowsAndBytes[0], rowsAndBytes[1]);
  }

  @Override
  public Optional<Predicate<Map<String, Long>>> endOfQueue(String stream) throws IOException {
    return queues.endOf(stream);
  }

  @Override
  public Optional<Cut> newestCut() throws IOException {
    Lake.await(owner.progress(CutTable.NAME)); // This claims the table.
    return cuts().newest();
  }

  @Override
  public Optional<Cut> beginCuts() throws IOException {
    if (newestCut().isEmpty()) {
      cuts().create();
    }
    return newestCut();
  }

  @Override
  public Cut withMirrorVersions(Cut published) {
    try {
      return cuts().stored(published).orElse(published);
    } catch (IOException unreadable) {
      LOG.debug("The mirrors will have to record their versions again", unreadable);
      return published;
    }
  }

  @Override
  public boolean isRemote() throws IOException {
    return isRemote(owner.store(CutTable.NAME));
  }

  private static boolean isRemote(ObjectStore store) {
    return store.localPath("").isEmpty();
  }

  @Override
  public void publish(Cut cut) throws IOException {
    cuts().append(cut);
  }

  CutTable cuts() throws IOException {
    return new CutTable(owner.table(CutTable.NAME));
  }

  private static Set<String> excludedOrHashed(TableHandle table) {
    return Stream.of(ColumnSettings.EXCLUDE, ColumnSettings.HASH)
        .flatMap(list -> ColumnSettings.names(table.settings(), list).stream())
        .collect(Collectors.toSet());
  }

  private static boolean isIn(IdentityRange range, Block block, int row) {
    if (block.column(1).isNull(row)) {
      return false;
    }
    long partition = block.column(0).getLong(row);
    long sequence = block.column(1).getLong(row);
    long time = block.column(2).getLong(row);
    return range.overlaps(new IdentityRange(partition, partition, sequence, sequence, time, time));
  }

  private static long bytes(List<ColumnSize> measured, Block block, int row) {
    long bytes = 0;
    for (int i = 0; i < measured.size(); i++) {
      ColumnVector values = block.column(IdentityRange.COLUMNS.size() + i);
      bytes +=
          values.isNull(row) ? 0 : (long) values.length(row) * measured.get(i).bytesPerStoredByte();
    }
    return bytes;
  }
}
