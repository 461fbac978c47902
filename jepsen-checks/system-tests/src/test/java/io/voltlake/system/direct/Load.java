package io.voltlake.system.direct;

import io.voltlake.check.cluster.VoltCluster;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.voltdb.client.Client;
import org.voltdb.client.ClientConfig;

/**
 * Inserts the ids 1, 2, 3 and so on into a stream, each confirmed before the next, until stopped.
 */
final class Load {
  private final AtomicBoolean stopped = new AtomicBoolean();
  private final FutureTask<Integer> confirmed;

  Load(VoltCluster volt, String stream) {
    Client client = volt.connect(new ClientConfig());
    confirmed =
        new FutureTask<>(
            () -> {
              int id = 0;
              while (!stopped.get()) {
                client.callProcedure(stream.toUpperCase(Locale.ROOT) + ".insert", ++id);
                // Leaves processor time for the daemons that the tests keep starting.
                LockSupport.parkNanos(1_000_000);
              }
              client.close();
              return id;
            });
    new Thread(confirmed, "load").start();
  }

  /** The last id. Fails if any transaction did. */
  int stop() throws InterruptedException, ExecutionException {
    stopped.set(true);
    return confirmed.get();
  }
}
