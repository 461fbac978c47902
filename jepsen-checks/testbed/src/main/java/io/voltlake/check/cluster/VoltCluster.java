package io.voltlake.check.cluster;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.voltdb.VoltTable;
import org.voltdb.client.Client;
import org.voltdb.client.ClientConfig;
import org.voltdb.client.ClientFactory;
import org.voltdb.client.ProcCallException;

/**
 * A real VoltDB database.
 *
 * <pre>{@code
 * try (VoltCluster volt = VoltCluster.in(dir).export(ExportTarget.lake(daemon.address())).start()) {
 *   volt.ddl("CREATE STREAM s PARTITION ON COLUMN id EXPORT TO TARGET lake (id BIGINT NOT NULL)");
 *   volt.call("S.insert", 1);
 * }
 * }</pre>
 */
public final class VoltCluster implements AutoCloseable {
  private final Deployment deployment;
  private final List<VoltNode> nodes;
  private final AtomicInteger snapshots = new AtomicInteger();
  private @Nullable Client shared;

  private VoltCluster(Deployment deployment, List<VoltNode> nodes) {
    this.deployment = deployment;
    this.nodes = List.copyOf(nodes);
  }

  /** A deployment of one node with two partitions, which keeps its files in the folder. */
  public static Deployment in(Path directory) {
    return new Deployment(directory);
  }

  /** The server's jars, fetched on first use. */
  public static List<Path> fetchServer() {
    return MavenClassPath.fetch(VoltCluster.class, "voltdb-pom.xml");
  }

  static VoltCluster start(Deployment deployment) {
    List<String> jvm = deployment.serverJvm();
    List<VoltNode> nodes = new ArrayList<>();
    for (Host host : deployment.members()) {
      nodes.add(new VoltNode("node-" + nodes.size(), deployment.directory(), host, jvm));
    }
    VoltCluster cluster = new VoltCluster(deployment, nodes);
    try {
      nodes.forEach(node -> node.initialize(deployment.xml()));
      nodes.forEach(VoltNode::awaitInitialized);
      cluster.recover();
      return cluster;
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  public List<VoltNode> nodes() {
    return nodes;
  }

  public VoltNode node(int index) {
    return nodes.get(index);
  }

  /** The first node's {@code host:port}. */
  public String address() {
    return node(0).address();
  }

  /** What the first node has logged in its current life. */
  public String output() {
    return node(0).process().output();
  }

  /** A client that belongs to the cluster. Ask again after a fault: it reconnects here. */
  public synchronized Client client() {
    if (shared == null || shared.getConnectedHostList().isEmpty()) {
      disconnect();
      shared = connect(deployment.clientConfig());
    }
    return shared;
  }

  /** A new client, connected to every node that answers. The caller closes it. */
  public Client connect(ClientConfig config) {
    Client client = ClientFactory.createClient(config);
    String problem = "no node is running";
    for (VoltNode node : nodes) {
      try {
        if (node.isAlive()) {
          client.createConnection(node.address());
        }
      } catch (IOException e) {
        problem = node.address() + ": " + e.getMessage();
      }
    }
    if (client.getConnectedHostList().isEmpty()) {
      close(client);
      throw new ClusterException("cannot connect to VoltDB: " + problem);
    }
    return client;
  }

  /** Calls a procedure and waits. A rollback is a {@link ClusterException}. */
  public VoltTable[] call(String procedure, @Nullable Object... arguments) {
    try {
      return client().callProcedure(procedure, arguments).getResults();
    } catch (IOException | ProcCallException e) {
      throw new ClusterException(procedure + " failed: " + e.getMessage(), e);
    }
  }

  /** Applies DDL statements, separated by semicolons, as one batch. */
  public void ddl(String statements) {
    call("@AdHoc", statements);
  }

  /** Runs one SQL statement. */
  public VoltTable sql(String statement) {
    return call("@AdHoc", statement)[0];
  }

  /** Saves the snapshot from which {@link #recover} starts. */
  public void snapshot() {
    String nonce = "snapshot" + snapshots.incrementAndGet();
    VoltTable result = call("@SnapshotSave", VoltNode.SNAPSHOTS, nonce, 1)[0];
    while (result.advanceRow()) {
      if (!result.getString("RESULT").equals("SUCCESS")) {
        throw new ClusterException("the snapshot failed: " + result.getString("ERR_MSG"));
      }
    }
    nodes.forEach(node -> node.deleteSnapshotsExcept(nonce));
  }

  /** kill -9 of every node. */
  public void kill() {
    nodes.parallelStream().forEach(VoltNode::kill);
    disconnect();
  }

  /** Starts every node again, from the newest snapshot. Without one the database is empty. */
  public void recover() {
    kill();
    nodes.forEach(node -> node.probe(nodes));
    nodes.forEach(VoltNode::awaitReady);
  }

  /** Starts a node again, and returns when it has rejoined the others. */
  public void rejoin(VoltNode node) {
    node.kill();
    node.probe(nodes);
    node.awaitReady();
  }

  @Override
  public void close() {
    kill();
  }

  private synchronized void disconnect() {
    if (shared != null) {
      close(shared);
      shared = null;
    }
  }

  /** Closes a client in the background: one that has lost a server takes ten seconds over it. */
  public static void close(Client client) {
    Runnable closing =
        () -> {
          try {
            client.close();
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        };
    Thread thread = new Thread(closing, "Volt client closer");
    thread.setDaemon(true);
    thread.start();
  }
}
