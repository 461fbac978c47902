package io.voltlake.sink.simulation;

import io.voltlake.connector.row.Block;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.commit.Rows.Id;
import io.voltlake.sink.retract.Evidence;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A database that exports one stream. It sometimes skips rows or goes back in time, adds columns,
 * and changes the type of {@code amount}: from INTEGER to BIGINT, which a migration widens, and on
 * to VARCHAR, for which it sets the old values aside.
 */
final class SimulatedVolt implements Actor {
  /** An exported row, with the stream's columns at the time, written as in "id BIGINT". */
  record Row(Id id, List<String> columns) {
    Map<String, Object> values() {
      Map<String, Object> values = new TreeMap<>();
      columns.forEach(column -> values.put(column.split(" ")[0], valueOf(column)));
      return values;
    }

    private Object valueOf(String column) {
      long value = id.sequence() + (column.startsWith("id ") ? 0 : 1000L * column.length());
      return column.endsWith("VARCHAR") ? "text " + value : (Object) value;
    }
  }

  static final String STREAM = "orders";
  static final int PARTITIONS = 3;

  private static final List<String> AMOUNTS =
      List.of("amount INTEGER", "amount BIGINT", "amount VARCHAR");

  private final World world;
  private final Random random;
  private final long[] next = {1, 1, 1};
  private final List<Deque<List<Row>>> waiting =
      Stream.<Deque<List<Row>>>generate(ArrayDeque::new).limit(PARTITIONS).toList();
  private final Map<Id, Row> exported = new LinkedHashMap<>();
  private final Set<Id> rolledBack = new HashSet<>();
  private List<String> columns = List.of("id BIGINT", AMOUNTS.get(0));
  private final Map<Long, Long> survivors = new TreeMap<>();
  private OptionalLong recoveredAt = OptionalLong.empty();
  private long downtimeMicros;
  private long skipped;

  SimulatedVolt(World world) {
    this.world = world;
    this.random = world.random;
    if (PersonalData.isOn(world)) {
      columns = List.of("id BIGINT", AMOUNTS.get(0), PersonalData.COLUMN + " VARCHAR");
    }
  }

  @Override
  public void start() {
    world.sometimes(60, this::transact);
    if (random.nextBoolean()) {
      world.sometimes(2, this::alter);
    }
    // Not both, so that each can be counted.
    world.sometimes(2, random.nextInt(3) == 0 ? this::skip : this::recover);
  }

  private void transact() {
    int first = random.nextInt(PARTITIONS);
    for (int more = random.nextInt(4) == 0 ? PARTITIONS : 1; more > 0; more--) {
      transact((first + more) % PARTITIONS);
    }
  }

  /** Makes one block. Its times do not always rise, and often tie. */
  private void transact(int partition) {
    long micros = world.scheduler.now() * 1000 + downtimeMicros;
    List<Row> block = new ArrayList<>();
    for (int rows = random.nextInt(1, 6); rows > 0; rows--) {
      Id id = new Id(partition, next[partition]++, micros - 1000L * random.nextInt(3));
      block.add(new Row(id, columns));
    }
    block.forEach(row -> exported.put(row.id(), row));
    waiting.get(partition).add(block);
  }

  private void alter() {
    List<String> changed = new ArrayList<>(columns);
    int amount = AMOUNTS.indexOf(columns.get(1));
    if (amount + 1 < AMOUNTS.size() && random.nextInt(3) > 0) {
      changed.set(1, AMOUNTS.get(amount + 1));
    } else {
      changed.add("extra" + columns.size() + " BIGINT");
    }
    columns = List.copyOf(changed);
  }

  /** Recovers from a snapshot taken at some earlier time, so that sequence numbers are reused. */
  private void recover() {
    if (exported.isEmpty()) {
      return;
    }
    List<Id> standing = exported.keySet().stream().filter(id -> !rolledBack.contains(id)).toList();
    for (Id id : standing.subList(random.nextInt(standing.size()), standing.size())) {
      rolledBack.add(id);
      next[(int) id.partition()] = Math.min(next[(int) id.partition()], id.sequence());
    }
    recoveredAt = OptionalLong.of(world.scheduler.now() * 1000 + downtimeMicros + 15 * Rows.SECOND);
    downtimeMicros += 30 * Rows.SECOND;
    for (int partition = 0; partition < PARTITIONS; partition++) {
      survivors.put((long) partition, next[partition] - 1);
    }
    for (int partition = 0; partition < PARTITIONS; partition++) {
      transact(partition);
    }
  }

  /** Loses rows, as a released export does. */
  private void skip() {
    int partition = random.nextInt(PARTITIONS);
    int rows = random.nextInt(1, 5);
    next[partition] += rows;
    skipped += rows;
    transact(partition);
  }

  /** The blocks of a partition that are not acknowledged, oldest first. */
  Deque<List<Row>> waiting(int partition) {
    return waiting.get(partition);
  }

  /** One block for each run of rows that have the same columns. */
  static List<Block> blocks(List<Row> rows) {
    List<Block> blocks = new ArrayList<>();
    for (int from = 0, to = 0; from < rows.size(); from = to) {
      List<String> columns = rows.get(from).columns();
      Rows block = new Rows(columns.toArray(String[]::new));
      for (; to < rows.size() && rows.get(to).columns().equals(columns); to++) {
        block.add(rows.get(to).id(), columns.stream().map(rows.get(to)::valueOf).toArray());
      }
      blocks.add(block.build());
    }
    return blocks;
  }

  @Override
  public boolean isSettled() {
    return waiting.stream().allMatch(Deque::isEmpty);
  }

  Map<Id, Row> exported() {
    return exported;
  }

  /** What an operator knows of the last recovery. */
  Evidence evidence() {
    return new Evidence(survivors, recoveredAt, Evidence.ALWAYS, Optional.empty());
  }

  Set<Id> rolledBack() {
    return rolledBack;
  }

  long skipped() {
    return skipped;
  }
}
