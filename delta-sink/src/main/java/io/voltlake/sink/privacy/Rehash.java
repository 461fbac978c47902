package io.voltlake.sink.privacy;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.columns.ColumnRules;
import io.voltlake.sink.columns.ColumnSettings;
import io.voltlake.sink.columns.HashRecord;
import io.voltlake.sink.columns.Hasher;
import io.voltlake.sink.commit.Change;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.maintenance.OpenTable;
import io.voltlake.sink.mirror.MirrorRepair;
import io.voltlake.sink.table.Revision;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Hashes the values that a stream's tables stored before {@code columns.hash} named their column.
 * Each table changes in one commit, which also records that it has, so nothing is hashed twice.
 */
public final class Rehash {
  private static final Pattern HASH = Pattern.compile("[0-9a-f]{64}");

  private final StreamTables tables;
  private final Settings settings;
  private final Hasher hasher;

  public Rehash(Lake lake, String stream) throws IOException {
    this.tables = StreamTables.of(lake, stream);
    this.settings = lake.table(stream).settings();
    if (ColumnSettings.names(settings, ColumnSettings.HASH).isEmpty()) {
      throw new SettingsException(
          "no column of %s is to be hashed. Set stream.%1$s.columns.hash, here and for the daemon."
              .formatted(tables.stream()));
    }
    this.hasher =
        Hasher.of(settings)
            .orElseThrow(() -> new SettingsException("columns.hash needs hash.key."));
  }

  /** Returns how many files were rewritten. */
  public long run() throws IOException {
    Map<TableId.Kind, OpenTable> existing = tables.existing();
    long files = 0;
    OpenTable own = existing.get(TableId.Kind.STREAM);
    if (own != null) {
      // The retracted rows go first, since the stream's table records which rows are in clear.
      TableDefinition begun = begin(own);
      files += hashRetracted(begun);
      files +=
          new Revision(own, Change.Purpose.HASH, new Hashing(own, begun, false))
              .inOneCommit()
              .filesReplaced();
      files += hashRetracted(begun); // A retraction may have moved clear rows there meanwhile.
    }
    OpenTable mirror = existing.get(TableId.Kind.MIRROR);
    OpenTable letters = existing.get(TableId.Kind.DEAD_LETTERS);
    if (mirror != null) {
      files += MirrorRepair.hash(mirror);
    }
    if (letters != null) {
      files +=
          new Revision(letters, Change.Purpose.HASH, new Emptying(letters, new AnyMessage()))
              .inOneCommit()
              .filesReplaced();
    }
    return files;
  }

  /**
   * Deletes the tables' history, which still holds the clear values. Returns the objects deleted.
   */
  public long purge() throws IOException {
    return tables.purge();
  }

  /**
   * Records the columns as hashed, if no daemon has yet. No clear value can be added afterwards.
   */
  private TableDefinition begin(OpenTable table) throws IOException {
    ColumnRules rules = new ColumnRules(tables.stream(), settings);
    return table.withCommitter(
        committer -> {
          committer.table().log().catchUp();
          rules.checkStored(committer.writableState().definition());
          committer.commit(
              state ->
                  Optional.of(
                      new Change(
                          Change.Purpose.CLAIM,
                          rules.begin(state.definition(), committer.table().ledger(state)),
                          List.of(),
                          List.of(),
                          Map.of())));
          return committer.state().definition();
        });
  }

  private long hashRetracted(TableDefinition begun) throws IOException {
    OpenTable side = tables.existing().get(TableId.Kind.RETRACTED);
    return side == null
        ? 0
        : new Revision(side, Change.Purpose.HASH, new Hashing(side, begun, true))
            .inOneCommit()
            .filesReplaced();
  }

  /** A message cannot be hashed, since it cannot be parsed. */
  private static final class AnyMessage implements RowFinder {
    @Override
    public Schema columnsOf(TableDefinition table) {
      return new Schema(List.of(DeadLetterFinder.MESSAGE));
    }

    @Override
    public BitSet rowsIn(Block block) {
      ColumnVector messages =
          block.column(block.schema().positionOf(DeadLetterFinder.MESSAGE.name()));
      BitSet rows = new BitSet();
      IntStream.range(0, block.rows()).filter(row -> !messages.isNull(row)).forEach(rows::set);
      return rows;
    }
  }

  /**
   * A text column may hold old values among new hashes. A value is old if it does not look like a
   * hash, or if its row was already there when hashing began.
   */
  private final class Hashing implements Revision.Editor {
    private final OpenTable table;
    private final TableDefinition begun;
    private final boolean retracted;
    private final Set<String> columns;
    private final Set<String> holders = new HashSet<>();
    private final Map<String, List<IdentityRange>> oldRows = new HashMap<>();
    private boolean changes;

    Hashing(OpenTable table, TableDefinition begun, boolean retracted) {
      this.table = table;
      this.begun = begun;
      this.retracted = retracted;
      this.columns = HashRecord.of(begun).clear();
      columns.forEach(column -> holders.addAll(begun.columnsHolding(column)));
    }

    @Override
    public boolean touches(DataFile file, TableDefinition definition) throws IOException {
      HashRecord record = HashRecord.of(definition);
      for (String column : columns) {
        boolean done =
            retracted ? record.hashed().contains(column) : !record.clear().contains(column);
        List<IdentityRange> old = done ? List.of() : HashRecord.of(begun).rowsInClear(column);
        begun.columnsHolding(column).forEach(holder -> oldRows.put(holder, old));
      }
      AtomicBoolean found =
          new AtomicBoolean(!define(definition).schema().equals(definition.schema()));
      Schema needed =
          new Schema(
              definition.schema().columns().stream()
                  .filter(
                      column ->
                          holders.contains(column.name())
                              || IdentityRange.COLUMNS.columns().contains(column))
                  .toList());
      if (!found.get() && !columns.isEmpty()) {
        table
            .files()
            .read(
                file, needed, range -> true, block -> found.compareAndSet(false, hasClear(block)));
      }
      changes |= found.get();
      return found.get();
    }

    private boolean hasClear(Block block) {
      Hasher.Choice choice = choiceIn(block);
      return holders.stream()
          .mapToInt(block.schema()::positionOf)
          .filter(position -> position >= 0)
          .anyMatch(
              position ->
                  IntStream.range(0, block.rows())
                      .anyMatch(
                          row ->
                              !block.column(position).isNull(row)
                                  && choice.isClear(position, row)));
    }

    private Hasher.Choice choiceIn(Block block) {
      Block identities = IdentityRange.identitiesOf(block);
      return (position, row) -> {
        ColumnVector values = block.column(position);
        if (values.type() != ColumnType.VARCHAR || !HASH.matcher(values.getString(row)).matches()) {
          return true;
        }
        long partition = identities.column(0).getLong(row);
        long sequence = identities.column(1).getLong(row);
        long micros = identities.column(2).getLong(row);
        IdentityRange identity =
            new IdentityRange(partition, partition, sequence, sequence, micros, micros);
        return oldRows.getOrDefault(block.schema().column(position).name(), List.of()).stream()
            .anyMatch(identity::overlaps);
      };
    }

    @Override
    public Block edit(Block rows) {
      return hasher.hash(rows, holders, choiceIn(rows));
    }

    @Override
    public void beforeCommit() throws IOException {
      if (retracted && changes) {
        tables.restartChecksum();
      }
    }

    @Override
    public boolean changesPartitions() {
      return !retracted && columns.contains(begun.partitioning().source());
    }

    @Override
    public TableDefinition define(TableDefinition current) {
      TableDefinition next = current;
      for (Column column : current.schema().columns()) {
        next = columns.contains(column.name()) ? HashRecord.withHashed(next, column, hasher) : next;
      }
      return HashRecord.withoutClear(next, columns)
          .withSchema(Hasher.hashed(current.schema(), holders));
    }
  }
}
