package io.voltlake.sink.simulation;

import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.simulation.SimulatedVolt.Row;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** What every source does: it submits rows, and waits a while for the answer. */
record Sender(World world, Guarantees guarantees) {
  private static final long PATIENCE = 3000;

  /** Throws unless the rows are acknowledged in time. A late answer is checked all the same. */
  void send(
      SimulatedProcess process,
      Lake lake,
      List<Row> rows,
      Map<String, Long> progress,
      boolean direct)
      throws IOException {
    long sentAt = world.table(SimulatedVolt.STREAM).latest().version();
    Batch batch =
        new Batch(
            SimulatedVolt.STREAM, SimulatedVolt.blocks(rows), progress, Batch.CAUGHT_UP, direct);
    CompletableFuture<Receipt> answer =
        lake.submit(batch)
            .whenComplete(
                (receipt, refusal) -> {
                  if (receipt != null && process.isAlive()) {
                    guarantees.acknowledged(rows, sentAt, receipt);
                  }
                });
    await(answer);
    if (!process.isAlive()) {
      throw new IOException("the connection broke");
    }
  }

  <T> T await(CompletableFuture<T> answer) throws IOException {
    if (!world.scheduler.await(answer, PATIENCE)) {
      throw new IOException("no answer");
    }
    return Lake.await(answer);
  }
}
