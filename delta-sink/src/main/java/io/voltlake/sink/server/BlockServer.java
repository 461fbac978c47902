package io.voltlake.sink.server;

import io.voltlake.connector.wire.Credentials;
import io.voltlake.connector.wire.DaemonThreads;
import io.voltlake.connector.wire.Link;
import io.voltlake.connector.wire.LogThrottle;
import io.voltlake.sink.commit.Sink;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens for connectors, with a thread for each, and acknowledges what the sink has committed. */
public final class BlockServer implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(BlockServer.class);
  private static final int BACKLOG = 1024;
  private static final Duration ACCEPT_PAUSE = Duration.ofMillis(100);

  private final ServerSocket listener;
  private final Duration timeout;
  private final Session.Shared shared;

  private BlockServer(ServerSocket listener, Duration timeout, Session.Shared shared) {
    this.listener = listener;
    this.timeout = timeout;
    this.shared = shared;
  }

  /**
   * Starts listening.
   *
   * @throws SettingsException if {@link ServerSettings#check} finds a problem
   */
  public static BlockServer start(Settings settings, Sink sink) throws IOException {
    ServerSettings.check(settings);
    Credentials credentials = ServerSettings.credentials(settings);
    Connections connections = new Connections(settings.get(ServerSettings.MAX_CONNECTIONS));
    ByteBudget budget = new ByteBudget(settings.get(ServerSettings.MEMORY));
    Session.Shared shared =
        new Session.Shared(
            credentials,
            connections,
            new Intake(sink, budget, connections::isClosing),
            LogThrottle.everyMinute(),
            LogThrottle.everyMinute());
    Duration timeout = settings.get(ServerSettings.TIMEOUT);
    BlockServer server =
        new BlockServer(bind(settings.get(ServerSettings.LISTEN)), timeout, shared);
    DaemonThreads.named("listener").newThread(server::acceptAll).start();
    LOG.info(
        "Connectors are admitted {} a token and {} TLS",
        credentials.token().isSet() ? "with" : "without",
        credentials.tls() != null ? "with" : "without");
    return server;
  }

  private static ServerSocket bind(InetSocketAddress address) throws IOException {
    ServerSocket listener = new ServerSocket();
    try {
      listener.setReuseAddress(true);
      listener.bind(address, BACKLOG);
      return listener;
    } catch (IOException e) {
      listener.close();
      throw new IOException(
          "listen=%s:%d: %s. Choose another address, or stop what uses this one"
              .formatted(address.getHostString(), address.getPort(), e.getMessage()),
          e);
    }
  }

  /** The address in use, with the real port if the setting said 0. */
  public InetSocketAddress address() {
    return (InetSocketAddress) listener.getLocalSocketAddress();
  }

  private void acceptAll() {
    while (!listener.isClosed()) {
      try {
        begin(listener.accept());
      } catch (IOException | OutOfMemoryError e) {
        if (!listener.isClosed() && shared.connectorLog().admits("accept")) {
          LOG.warn("Cannot accept a connection: {}", e.getMessage());
        }
        LockSupport.parkNanos(ACCEPT_PAUSE.toNanos()); // Most likely out of descriptors or threads.
      }
    }
  }

  private void begin(Socket socket) throws IOException {
    Link link = new Link(socket, timeout);
    try {
      socket.setTcpNoDelay(true);
      socket.setKeepAlive(true);
    } catch (IOException e) {
      link.close();
      throw e;
    }
    shared.connections().arrived(link);
    String peer = socket.getInetAddress().getHostAddress();
    DaemonThreads.named("connector-" + peer).newThread(new Session(link, peer, shared)).start();
  }

  /**
   * Stops listening, and returns when the commits in hand are answered. Close the sink after this.
   */
  @Override
  public void close() throws IOException {
    listener.close();
    try {
      shared.connections().close(Intake.LONGEST_WAIT);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
