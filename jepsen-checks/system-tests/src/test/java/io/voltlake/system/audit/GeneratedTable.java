package io.voltlake.system.audit;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnBuilder;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.maintenance.Compaction;
import io.voltlake.sink.maintenance.Migration;
import io.voltlake.sink.retract.Evidence;
import io.voltlake.sink.retract.Retraction;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Has the real sink write the table {@code t} from a random history: rows of every type, in order
 * as from the connector or shuffled as from Kafka and files, with repeats, deep queues, recoveries,
 * retraction, compaction and migration.
 */
final class GeneratedTable {
  /** One column of each type, named {@code c0}, {@code c1} and so on. */
  static final List<Column> COLUMNS =
      Stream.of(ColumnType.values()).map(type -> new Column("c" + type.ordinal(), type)).toList();

  private final Random random;
  private final Lake lake;
  private final boolean direct;
  private final long completeUpTo;
  private final long[] positions = new long[2];

  /** Recent, so that a hole may count as still in flight. */
  private long millis = System.currentTimeMillis() - 800_000;

  private long offset;

  private record Row(int partition, long sequence, long millis, long seed) {}

  private GeneratedTable(Random random, Lake lake) {
    this.random = random;
    this.lake = lake;
    int route = random.nextInt(3);
    direct = route == 0;
    completeUpTo = route == 2 ? Batch.INCOMPLETE : Batch.CAUGHT_UP;
  }

  static Path write(Path directory, Random random) throws IOException, InterruptedException {
    try (Lake lake = Lake.guest(new Settings(Map.of("lake.uri", directory.toString())))) {
      new GeneratedTable(random, lake).write();
    }
    return directory.resolve("t");
  }

  private void write() throws IOException, InterruptedException {
    deliver(work());
    for (int recoveries = random.nextInt(3); recoveries > 0; recoveries--) {
      millis += 60_000;
      for (int partition = 0; partition < positions.length; partition++) {
        positions[partition] = random.nextLong(1, positions[partition]);
      }
      deliver(work());
      if (random.nextInt(3) > 0) {
        Retraction retraction = Retraction.of(lake, "t", () -> Evidence.NONE);
        if (!retraction.refused()) {
          retraction.carryOut();
        }
      }
      if (random.nextInt(4) == 0) {
        new Compaction(lake.table("t"), () -> false).mergeAll();
      }
    }
    if (random.nextInt(4) == 0) {
      new Migration(lake.table("t"), new Column("c0", ColumnType.BIGINT)).run();
      new Migration(lake.table("t"), new Column("c1", ColumnType.VARCHAR)).run();
    }
  }

  /** Three bursts of rows. Now and then one has waited in a queue for ten seconds. */
  private List<Row> work() {
    List<Row> rows = new ArrayList<>();
    for (int burst = 0; burst < 3; burst++) {
      millis += 15_000;
      for (int left = random.nextInt(4, 20); left > 0; left--) {
        int partition = left % positions.length;
        millis += random.nextInt(3);
        long queued = random.nextInt(15) == 0 ? 10_000 : 0;
        rows.add(new Row(partition, ++positions[partition], millis - queued, random.nextLong()));
      }
    }
    return rows;
  }

  private void deliver(List<Row> rows) throws IOException {
    if (!direct && random.nextBoolean()) {
      Collections.shuffle(rows, random);
    }
    for (int sent = 0; sent < rows.size(); ) {
      int from = Math.max(0, sent - random.nextInt(3));
      sent = Math.min(rows.size(), sent + random.nextInt(5, 20));
      Block block = block(rows.subList(from, sent));
      long complete = sent == rows.size() ? completeUpTo : Batch.INCOMPLETE;
      Batch relayed = new Batch("t", List.of(block), Map.of("offset", ++offset), complete);
      Lake.await(lake.submit(direct ? Batch.inOrder("t", block) : relayed));
    }
  }

  private static Block block(List<Row> rows) {
    BlockBuilder block = new BlockBuilder(Schema.ofStream(COLUMNS));
    for (Row row : rows) {
      long[] fixed = {row.sequence(), row.millis() * 1000, row.sequence(), row.partition(), 0, 1};
      for (int position = 0; position < fixed.length; position++) {
        block.column(position).addLong(fixed[position]);
      }
      Random values = new Random(row.seed());
      for (int i = 0; i < COLUMNS.size(); i++) {
        addValue(block.column(fixed.length + i), COLUMNS.get(i).type(), values);
      }
      block.endRow();
    }
    return block.build();
  }

  private static void addValue(ColumnBuilder column, ColumnType type, Random random) {
    if (random.nextInt(6) == 0) {
      column.addNull();
      return;
    }
    switch (type) {
      case FLOAT -> column.addDouble(random.nextInt(9) == 0 ? Double.NaN : random.nextGaussian());
      case DECIMAL -> column.addDecimal(BigDecimal.valueOf(random.nextLong(), 3));
      case VARCHAR, VARBINARY -> column.addString("é𝄞x".repeat(random.nextInt(3)));
      case BOOLEAN -> column.addBoolean(random.nextBoolean());
      default -> column.addLong(random.nextInt(-100, 100));
    }
  }
}
