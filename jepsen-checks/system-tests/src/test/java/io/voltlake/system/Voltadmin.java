package io.voltlake.system;

import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.cluster.VoltNode;
import java.io.IOException;
import org.voltdb.client.Client;
import org.voltdb.client.ClientFactory;
import org.voltdb.client.ProcCallException;

/** The calls that VoltDB's scripts make on the admin port. The scripts are not on Maven Central. */
public final class Voltadmin implements AutoCloseable {
  private final Client client = ClientFactory.createClient();
  private final VoltNode node;

  public Voltadmin(VoltCluster volt) throws IOException {
    node = volt.node(0);
    client.createConnection(node.adminAddress());
  }

  public void pause() throws IOException, ProcCallException {
    client.callProcedure("@Pause");
  }

  public void sqlcmd(String statement) throws IOException, ProcCallException {
    client.callProcedure("@AdHoc", statement);
  }

  /** {@code voltadmin shutdown --save}. Returns when the server has exited. */
  public void shutdownAndSave() throws IOException, ProcCallException {
    long signal = client.callProcedure("@PrepareShutdown").getResults()[0].asScalarLong();
    client.callProcedure("@Quiesce");
    client.callProcedure(response -> {}, "@Shutdown", signal);
    node.process().awaitExit(Site.PATIENCE);
  }

  @Override
  public void close() {
    VoltCluster.close(client);
  }
}
