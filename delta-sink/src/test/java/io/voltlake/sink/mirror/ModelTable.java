package io.voltlake.sink.mirror;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnBuilder;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.cut.Cut;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.text.Relation;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A VoltDB table in memory, with its export and its cuts. The first column is its key. */
public final class ModelTable implements Database, CutFeed, Mirror.Declarations {
  private final String name;
  private final List<Column> columns =
      new ArrayList<>(
          List.of(new Column("id", ColumnType.BIGINT), new Column("amount", ColumnType.BIGINT)));
  private final List<Block> unsent = new ArrayList<>();
  private final List<Goal> cuts = new ArrayList<>();
  private final Map<Long, Set<Map<String, Object>>> rowsAtCut = new HashMap<>();
  private final Map<Long, Long> versionAtCut = new TreeMap<>();
  private TreeMap<Long, List<Object>> rows = new TreeMap<>();
  private Map<Long, Long> last = new TreeMap<>(Map.of(0L, 0L, 1L, 0L, 2L, 0L));
  private BlockBuilder exported = new BlockBuilder(Schema.ofStream(columns));
  private long now = 1_790_000_000_000_000L;
  private long life = now;
  private long rowsPaged;
  private int partitions = 3;
  private Map<Long, Long> givenUp = Map.of();
  private boolean exportsDeletes = true;

  public ModelTable(String name) {
    this.name = name;
  }

  /** A row from before the table was exported. */
  public void load(long id, long amount) {
    rows.put(id, row(id, amount));
  }

  public void upsert(long id, long amount) {
    List<Object> old = rows.put(id, row(id, amount));
    if (old != null) {
      export(id % partitions, 3, old);
    }
    export(id % partitions, old == null ? 1 : 4, rows.get(id));
  }

  public void delete(long id) {
    List<Object> old = rows.remove(id);
    if (old != null && exportsDeletes) {
      export(id % partitions, 2, old);
    }
  }

  /**
   * A node that is cut off exports an insert that never commits, so its number is used again. The
   * real row is the older by {@code lead} microseconds if it was queued across partitions before.
   */
  public void invent(long id, long lead) {
    now += lead;
    export(id % partitions, 1, row(id, 0));
    flush();
    last.merge(id % partitions, -1L, Long::sum);
    now -= lead;
  }

  /** Exports a row without changing the table. */
  public void export(long partition, int operation, List<Object> values) {
    now += 1000;
    long sequence = last.merge(partition, 1L, Long::sum);
    List<Object> all =
        new ArrayList<>(List.of(sequence, now, sequence, partition, 0L, (long) operation));
    all.addAll(values);
    for (int position = 0; position < all.size(); position++) {
      add(exported.column(position), all.get(position));
    }
    exported.endRow();
  }

  private List<Object> row(long id, long amount) {
    List<Object> row = new ArrayList<>(List.of(id));
    row.addAll(Collections.nCopies(columns.size() - 1, amount));
    return row;
  }

  /** ALTER TABLE ADD COLUMN with a default, which exports nothing. */
  public void addColumn(String column, long value) {
    flush();
    columns.add(new Column(column, ColumnType.BIGINT));
    rows.replaceAll((id, row) -> Stream.concat(row.stream(), Stream.of(value)).toList());
    exported = new BlockBuilder(Schema.ofStream(columns));
  }

  public void dropLastColumn() {
    flush();
    columns.remove(columns.size() - 1);
    rows.replaceAll((id, row) -> row.subList(0, columns.size()));
    exported = new BlockBuilder(Schema.ofStream(columns));
  }

  /** Running the result crashes the database, and recovers it to this moment. */
  public Runnable snapshot() {
    TreeMap<Long, List<Object>> savedRows = new TreeMap<>(rows);
    Map<Long, Long> savedLast = new TreeMap<>(last);
    return () -> {
      takeExported();
      rows = new TreeMap<>(savedRows);
      last = new TreeMap<>(savedLast);
      now += 30_000_000;
      life = now;
    };
  }

  public void addPartition() {
    last.put((long) last.size(), 0L);
  }

  /** Restores the table into two partitions. As in a real cut, the third stays where it was. */
  void restoreIntoFewerPartitions() {
    snapshot().run();
    partitions = 2;
    givenUp = Map.of(2L, last.remove(2L));
  }

  /** DROP and CREATE, after which the sequence numbers start again. */
  void createAgain() {
    rows.clear();
    last.replaceAll((partition, sequence) -> 0L);
    now += 30_000_000;
  }

  void exportDeletes(boolean exported) {
    exportsDeletes = exported;
  }

  /** The blocks that were exported since the last call. */
  public List<Block> takeExported() {
    flush();
    List<Block> blocks = List.copyOf(unsent);
    unsent.clear();
    return blocks;
  }

  private void flush() {
    if (exported.rows() > 0) {
      unsent.add(exported.build());
    }
  }

  /** Publishes a cut here. Every exported block must have been stored, or lost for good. */
  public void cut() {
    now += 1000;
    Map<Long, Long> all = new HashMap<>(last);
    all.putAll(givenUp);
    cuts.add(new Goal(cuts.size() + 1, new Position(all, life, now)));
    rowsAtCut.put((long) cuts.size(), rows());
  }

  public Set<Map<String, Object>> rows() {
    Set<Map<String, Object>> all = new HashSet<>();
    for (List<Object> row : rows.values()) {
      Map<String, Object> named = new HashMap<>();
      for (int position = 0; position < columns.size(); position++) {
        named.put(columns.get(position).name(), row.get(position));
      }
      all.add(named);
    }
    return all;
  }

  /** The mirror's versions that claim to be the table at a cut, each with the rows it must have. */
  public List<Map.Entry<Long, Set<Map<String, Object>>>> claims() {
    return versionAtCut.entrySet().stream()
        .map(claim -> Map.entry(claim.getValue(), rowsAtCut.get(claim.getKey())))
        .toList();
  }

  /** Moves the database's clock on, and returns it in microseconds. */
  public long tick() {
    now += 1000;
    return now;
  }

  /** This table as the database of a mirror that follows the cuts which a lake really publishes. */
  public Mirror.Environment environment(
      Lake lake, Supplier<Optional<Cut>> newestCut, Executor merges) {
    return new Mirror.Environment(
        Optional.of(this),
        this,
        new PublishedCuts(lake, Optional.of(newestCut), Duration.ZERO),
        merges);
  }

  public long rowsPaged() {
    return rowsPaged;
  }

  @Override
  public Optional<Relation> of(String table) {
    return Optional.of(
        new Relation(
            name,
            Relation.Kind.TABLE,
            columns,
            List.of("id"),
            "id",
            true,
            exportsDeletes
                ? Set.of("insert", "update_old", "update_new", "delete")
                : Set.of("insert", "update_old", "update_new")));
  }

  @Override
  public Position glance(String table) {
    return new Position(last, life, 0);
  }

  @Override
  public Position barrier(String table) {
    return glance(table);
  }

  @Override
  public Block page(String table, Schema wanted, List<String> key, Block after, int count) {
    BlockBuilder page = new BlockBuilder(wanted);
    Schema all = new Schema(columns);
    for (List<Object> row :
        rows.tailMap(after == null ? Long.MIN_VALUE : after.column(0).getLong(0), false).values()) {
      if (page.rows() == count) {
        break;
      }
      for (int position = 0; position < wanted.size(); position++) {
        add(page.column(position), row.get(all.positionOf(wanted.column(position).name())));
      }
      page.endRow();
    }
    rowsPaged += page.rows();
    return page.build();
  }

  @Override
  public List<Goal> recent(String stream) {
    return List.copyOf(cuts.subList(Math.max(0, cuts.size() - 4), cuts.size()));
  }

  @Override
  public void reached(String stream, long cut, long version) {
    versionAtCut.put(cut, version);
  }

  static void add(ColumnBuilder column, Object value) {
    if (value == null) {
      column.addNull();
    } else if (value instanceof Long number) {
      column.addLong(number);
    } else if (value instanceof Double number) {
      column.addDouble(number);
    } else if (value instanceof BigDecimal number) {
      column.addDecimal(number);
    } else if (value instanceof Boolean flag) {
      column.addBoolean(flag);
    } else {
      column.addString((String) value);
    }
  }
}
