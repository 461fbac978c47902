package io.voltlake.sink.simulation;

import io.voltlake.sink.kafka.SimulatedTopic;
import io.voltlake.sink.simulation.SimulatedVolt.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * The Kafka route. The exporter scatters rows over a topic's partitions, a broker sometimes loses a
 * partition's tail, and the writer reads on from the offsets in the table.
 */
final class Kafka implements Actor {
  private static final int PARTITIONS = 2;

  private final World world;
  private final SimulatedVolt volt;
  private final Daemons daemons;
  private final Sender sender;
  private final SimulatedTopic<Row> topic = new SimulatedTopic<>(PARTITIONS);
  private final boolean truncates;
  private boolean readToEnd;

  Kafka(World world, SimulatedVolt volt, Daemons daemons, Sender sender) {
    this.world = world;
    this.volt = volt;
    this.daemons = daemons;
    this.sender = sender;
    this.truncates = world.random.nextInt(4) > 0;
  }

  @Override
  public void start() {
    world.repeat(200, this::export);
    world.repeat(300, this::feed);
  }

  private void export() {
    for (int partition = 0; partition < SimulatedVolt.PARTITIONS; partition++) {
      for (Deque<List<Row>> blocks = volt.waiting(partition); !blocks.isEmpty(); ) {
        if (truncates && !world.isCalm() && world.random.nextInt(12) == 0) {
          truncate();
        }
        blocks.remove().forEach(row -> anyPartition().add(row));
        readToEnd = false;
      }
    }
  }

  private void truncate() {
    List<Row> messages = anyPartition();
    messages
        .subList(Math.max(0, messages.size() - world.random.nextInt(1, 4)), messages.size())
        .clear();
  }

  private List<Row> anyPartition() {
    return topic.partitions().get(world.random.nextInt(PARTITIONS));
  }

  /** Reads until something fails, or the partition turns out to be truncated. */
  private void feed() throws IOException {
    Daemons.Writer writer = daemons.anyWriter().orElseThrow(() -> new IOException("no writer"));
    SimulatedTopic<Row>.Reader reader =
        topic.resume(sender.await(writer.lake().progress(SimulatedVolt.STREAM)));
    while (!reader.hasEnded()) {
      List<Row> rows = new ArrayList<>();
      for (int partition = 0; partition < PARTITIONS; partition++) {
        rows.addAll(reader.read(partition, world.random.nextInt(1, 20)));
      }
      readToEnd = rows.isEmpty() && !reader.hasEnded();
      if (!readToEnd) {
        sender.send(writer.process(), writer.lake(), rows, reader.progress(), false);
      }
      world.scheduler.pass(world.random.nextInt(1, 400));
    }
    world.count("a truncation was noticed");
  }

  @Override
  public boolean isSettled() {
    return readToEnd;
  }

  @Override
  public void checkAtEnd() {
    world.require(
        topic.partitions().stream()
            .flatMap(List::stream)
            .allMatch(row -> sender.guarantees().isAccountedFor(row.id(), -1)),
        "lost: the topic has rows that were skipped");
  }
}
