package io.voltlake.sink.simulation;

import io.voltlake.sink.simulation.SimulatedVolt.Row;
import java.io.IOException;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** The direct route: each partition has one block in flight, and sends it until it is answered. */
record Connector(World world, SimulatedVolt volt, Daemons daemons, Sender sender) implements Actor {
  @Override
  public void start() {
    for (int partition = 0; partition < SimulatedVolt.PARTITIONS; partition++) {
      Deque<List<Row>> blocks = volt.waiting(partition);
      world.repeat(300, () -> drain(blocks));
    }
  }

  private void drain(Deque<List<Row>> blocks) throws IOException {
    while (!blocks.isEmpty()) {
      Daemons.Writer writer = daemons.anyWriter().orElseThrow(() -> new IOException("no writer"));
      sender.send(writer.process(), writer.lake(), blocks.element(), Map.of(), true);
      if (world.isCalm() || world.random.nextInt(20) > 0) { // Or else the answer is lost.
        blocks.remove();
      }
    }
  }
}
