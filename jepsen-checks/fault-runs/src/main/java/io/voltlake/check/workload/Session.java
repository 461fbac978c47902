package io.voltlake.check.workload;

import static java.util.Objects.requireNonNull;

import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.history.Operation;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.voltdb.client.Client;
import org.voltdb.client.ClientConfig;
import org.voltdb.client.ClientFactory;
import org.voltdb.client.ClientResponse;
import org.voltdb.client.ProcCallException;

/**
 * One client's connection to one node. It stays with that node, even when a network partition
 * isolates it.
 */
final class Session implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  private final String address;
  private @Nullable Client client;

  Session(String address) {
    this.address = address;
  }

  /** Whether there is a connection, after one attempt to make it if need be. */
  boolean connect() {
    if (client == null) {
      ClientConfig config = new ClientConfig();
      config.setProcedureCallTimeout(TIMEOUT.toMillis());
      config.setConnectionResponseTimeout(TIMEOUT.toMillis());
      client = ClientFactory.createClient(config);
    }
    try {
      if (client.getConnectedHostList().isEmpty()) {
        client.createConnection(address);
      }
      return true;
    } catch (IOException down) {
      return false;
    }
  }

  Operation.Type call(String procedure, Object[] arguments) {
    try {
      requireNonNull(client).callProcedure(procedure, arguments);
      return Operation.Type.OK;
    } catch (ProcCallException e) {
      byte status = e.getClientResponse().getStatus();
      boolean rolledBack =
          status == ClientResponse.GRACEFUL_FAILURE || status == ClientResponse.USER_ABORT;
      return rolledBack ? Operation.Type.FAIL : Operation.Type.INFO;
    } catch (IOException e) {
      return Operation.Type.INFO;
    }
  }

  @Override
  public void close() {
    if (client != null) {
      VoltCluster.close(client);
    }
  }
}
