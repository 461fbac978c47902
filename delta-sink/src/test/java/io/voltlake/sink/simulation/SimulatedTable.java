package io.voltlake.sink.simulation;

import static io.voltlake.sink.simulation.SimulatedVolt.STREAM;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Rows.Id;
import io.voltlake.sink.cut.Database;
import io.voltlake.sink.cut.ExportLayout;
import io.voltlake.sink.cut.ExportStatistics;
import io.voltlake.sink.cut.Source;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.mirror.ModelTable;
import io.voltlake.sink.mirror.Position;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;

/**
 * A table that has rows from before its export, and the connector that carries its changes. It
 * loses blocks, recovers from snapshots and gains columns with defaults.
 */
final class SimulatedTable implements Actor, Database {
  /** The table at a barrier, and the exported rows that had not been rolled back by then. */
  record Moment(Set<Map<String, Object>> rows, Set<Id> exported) {}

  private record Place(long life, Map<Long, Long> last) {}

  private static final int KEYS = 60;

  final ModelTable table = new ModelTable(STREAM);
  private final World world;
  private final Daemons daemons;
  private final Deque<Block> waiting = new ArrayDeque<>();
  private final Map<Place, List<Moment>> moments = new HashMap<>();
  private Set<Id> standing = new HashSet<>();
  private Runnable recovery = () -> {};
  private int columns;

  SimulatedTable(World world, Daemons daemons) {
    this.world = world;
    this.daemons = daemons;
  }

  @Override
  public void start() {
    LongStream.range(0, KEYS / 2).forEach(id -> table.load(id, id));
    world.sometimes(50, this::transact);
    world.repeat(200, this::deliver);
    switch (world.random.nextInt(4)) {
      case 0 -> world.sometimes(2, this::loseBlock);
      case 1 -> {
        world.sometimes(4, this::snapshot);
        world.sometimes(2, () -> recovery.run());
      }
      case 2 -> world.sometimes(1, () -> table.addColumn("extra" + ++columns, 7));
      default -> {}
    }
  }

  private void transact() {
    for (int rows = world.random.nextInt(1, 6); rows > 0; rows--) {
      if (world.random.nextInt(5) == 0) {
        table.delete(world.random.nextInt(KEYS));
      } else {
        table.upsert(world.random.nextInt(KEYS), world.random.nextInt(1000));
      }
    }
    for (Block block : table.takeExported()) {
      standing.addAll(idsOf(block));
      waiting.add(block);
    }
  }

  private void loseBlock() {
    transact();
    waiting.pollLast();
    world.count("a block was lost");
  }

  private void snapshot() {
    Runnable restore = table.snapshot();
    Set<Id> saved = Set.copyOf(standing);
    recovery =
        () -> {
          restore.run();
          standing = new HashSet<>(saved);
          waiting.clear();
          world.count("a recovery");
        };
  }

  private void deliver() throws IOException {
    for (Block block = waiting.peek(); block != null; block = waiting.peek()) {
      Daemons.Writer writer = daemons.anyWriter().orElseThrow(() -> new IOException("no writer"));
      CompletableFuture<?> answer = writer.lake().submit(Batch.inOrder(STREAM, block));
      if (world.scheduler.await(answer, 3000) && writer.process().isAlive()) {
        Lake.await(answer);
        waiting.remove(block);
      }
    }
  }

  private static List<Id> idsOf(Block block) {
    List<Id> ids = new ArrayList<>();
    for (int row = 0; row < block.rows(); row++) {
      ids.add(
          new Id(
              block.column(Schema.PARTITION_ID).getLong(row),
              block.column(Schema.SEQUENCE_NUMBER).getLong(row),
              block.column(Schema.EXPORT_TIMESTAMP).getLong(row)));
    }
    return ids;
  }

  /** What the table was at barriers with these positions. A new default moves none of them. */
  List<Moment> at(long life, Map<Long, Long> last) {
    return moments.getOrDefault(new Place(life, last), List.of());
  }

  @Override
  public boolean isSettled() {
    return waiting.isEmpty();
  }

  @Override
  public ExportLayout layout() {
    return new ExportLayout(
        "" + columns,
        3,
        Duration.ofSeconds(1),
        Map.of(STREAM, new ExportLayout.Stream(false, 100)));
  }

  @Override
  public ExportStatistics statistics() {
    Position now = table.glance(STREAM);
    long clock = table.tick();
    List<ExportStatistics.Replica> replicas = new ArrayList<>();
    now.last()
        .forEach(
            (partition, last) -> {
              long pending =
                  waiting.stream()
                      .flatMap(block -> idsOf(block).stream())
                      .filter(id -> id.partition() == partition)
                      .count();
              long newest =
                  standing.stream()
                      .filter(id -> id.partition() == partition)
                      .mapToLong(Id::timestamp)
                      .filter(time -> time >= now.life())
                      .max()
                      .orElse(0);
              replicas.add(
                  new ExportStatistics.Replica(
                      new Source(STREAM, partition),
                      "lake",
                      0,
                      clock,
                      last,
                      pending,
                      newest,
                      0,
                      true,
                      false));
            });
    return new ExportStatistics(now.life(), replicas);
  }

  @Override
  public void barrier() {
    Position now = table.glance(STREAM);
    moments
        .computeIfAbsent(new Place(now.life(), now.last()), place -> new ArrayList<>())
        .add(new Moment(table.rows(), Set.copyOf(standing)));
  }

  @Override
  public void fence() {}
}
